- name: rows-counted-per-table
  class: join-fan-out
  why: An export that reads two sensitive tables has its rows added twice.
  find: if(nth = 1, row_cnt, 0)
  replace: row_cnt
- name: make-up-day-is-a-holiday
  class: wrong-filter
  why: The calendar also lists weekend days that are worked.
  find: c.day_type = '调休补班'
  replace: "false"
- name: utc-taken-as-local
  class: time-boundary
  why: The audit log is in UTC.
  find: "'Asia/Shanghai'"
  replace: "'UTC'"
