- name: merged-across-a-gap
  class: time-boundary
  why: Periods of one team with time out of service between them do not adjoin.
  find: " AND lag(valid_to) OVER w = valid_from"
  replace: ""
- name: revoked-tickets-apply
  class: late-correction
  why: Filtering on approvals first hides a later revocation.
  find: WHERE substr(changed_at, 1, 10) <= '${bizdate}'
  replace: WHERE substr(changed_at, 1, 10) <= '${bizdate}' AND state = 'approved'
- name: both-forms-read-alike
  class: unit-or-format
  why: The new form stores the day after the last.
  find: "if(form = 'portal', 0, 1)"
  replace: "1"
- name: abandoned-version-as-base
  class: wrong-filter
  why: The newest partition was never finished or published.
  find: " AND message = 'published'"
  replace: ""
- name: giver-looked-up-in-the-old-version
  class: point-in-time
  why: A team can pass on what an earlier ticket gave it, and not what one took away.
  find: "nvl(t.from_team, '*')"
  replace: "if(nvl(t.from_team, o.team) = o.team, '*', 'nobody')"
- name: ticket-number-as-key
  class: wrong-key
  why: The two forms have issued some of the same numbers.
  find: "PARTITION BY form, ticket_id"
  replace: "PARTITION BY ticket_id"
