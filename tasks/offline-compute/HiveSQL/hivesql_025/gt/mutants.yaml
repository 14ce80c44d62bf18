- name: merged-across-a-gap
  why: Periods of one team with time out of service between them do not adjoin.
  find: " AND lag(valid_to) OVER w = valid_from"
  replace: ""
- name: revoked-tickets-apply
  why: Filtering on approvals first hides a later revocation.
  find: WHERE substr(changed_at, 1, 10) <= '${bizdate}'
  replace: WHERE substr(changed_at, 1, 10) <= '${bizdate}' AND state = 'approved'
- name: open-month-restated
  why: The current month has not been invoiced.
  find: cast(trunc('${bizdate}', 'MM') AS STRING)
  replace: "'${bizdate}'"
- name: both-forms-read-alike
  why: The new form stores the day after the last.
  find: "if(form = 'portal', 0, 1)"
  replace: "1"
- name: abandoned-version-as-base
  why: The newest partition was never finished or published.
  find: " AND message = 'published'"
  replace: ""
