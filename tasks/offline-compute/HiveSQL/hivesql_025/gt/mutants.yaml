- name: last-day-taken-as-exclusive
  why: A ticket includes its last day, while a period ends before valid_to.
  find: date_add(last_day, 1)
  replace: date_add(last_day, 0)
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
