- name: cancellations-hold-slots
  class: late-correction
  why: A cancelled booking still takes its slots.
  find: AND request_id NOT IN (SELECT request_id FROM ad_cancellation)
  replace: ''
- name: sister-brands-compete
  class: wrong-filter
  why: Two brands of one company are kept apart.
  find: b.company <> me.company
  replace: 'TRUE'
- name: zero-override-ignored
  class: null-handling
  why: A closed day is read as having no override.
  find: COALESCE(o.capacity,
  replace: COALESCE(NULLIF(o.capacity, 0),
- name: day-cut-short
  class: time-boundary
  why: Requests received during the run date are left out.
  find: run_date + INTERVAL 1 DAY
  replace: run_date
