- name: every-poll-counts
  class: duplicate-records
  why: An ended application is listed by several polls.
  find: SELECT DISTINCT app_id
  replace: SELECT app_id
- name: one-partition-only
  class: time-boundary
  why: An application that ends near midnight is first seen ended in the next day's partition.
  find: dt >= '${bizdate}'
  replace: dt = '${bizdate}'
- name: state-for-outcome
  class: wrong-filter
  why: An application can be FINISHED for YARN and still have failed.
  find: e.final_status = 'FAILED'
  replace: e.state = 'FAILED'
