- name: weekday-from-sunday
  why: DAYOFWEEK starts on Sunday, the calendar on Monday.
  find: WEEKDAY(d.day) + 1
  replace: DAYOFWEEK(d.day)
- name: short-days-shut
  why: A holiday with shorter hours is taken as shut.
  find: WHERE opens IS NOT NULL
  replace: WHERE FALSE
- name: newest-policy
  why: Old tickets are judged by the new policy.
  find: WHERE valid_from <= DATE(k.event_at)
  replace: ''
- name: one-log-format
  why: Status changes in the nested format are not understood.
  find: COALESCE(changes ->> '$.status.to', changes ->> '$.status')
  replace: LEFT(changes ->> '$.status', 20)
