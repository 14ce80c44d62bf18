- name: reversed-client
  why: One client's least preferred option is counted first.
  find: -position, position
  replace: position, position
- name: one-merge-only
  why: An account that was merged twice votes as a person of its own.
  find: SELECT a.account_id, person_id,
  replace: SELECT a.account_id, if(hops = 0, person_id, a.account_id),
- name: late-ballots
  why: A ballot cast after the close replaces the valid one.
  find: WHERE cast_at < closes_at
  replace: ''
- name: options-without-votes
  why: An option that nobody ranked is missing from the count.
  find: tally LEFT JOIN mark
  replace: tally JOIN mark
