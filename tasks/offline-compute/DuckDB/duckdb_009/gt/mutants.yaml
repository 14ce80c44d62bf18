- name: reversed-client
  class: unit-or-format
  why: One client's least preferred option is counted first.
  find: -position, position
  replace: position, position
- name: late-ballots
  class: time-boundary
  why: A ballot cast after the close replaces the valid one.
  find: WHERE cast_at < closes_at
  replace: ''
- name: options-without-votes
  class: dropped-rows
  why: An option that nobody ranked is missing from the count.
  find: tally LEFT JOIN mark
  replace: tally JOIN mark
- name: circular-merges-lost
  class: chain-cut-short
  why: Accounts that lead to no unmerged account lose their ballots.
  find: coalesce(a.merged_into, a.account_id) = back.account_id
  replace: a.merged_into IS NULL
- name: blank-ballots-ignored
  class: late-correction
  why: A blank ballot does not replace an earlier one.
  find: '    QUALIFY'
  replace: '    AND ballot_id IN (SELECT ballot_id FROM ods_ballot_mark) QUALIFY'
- name: one-round-back
  class: chain-cut-short
  why: A tie is taken back one round only.
  find: votes, history, option_id DESC
  replace: votes, history[1], option_id DESC
