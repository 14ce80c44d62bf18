- name: every-click-is-charged
  class: duplicate-records
  why: Only the first valid click of an impression is charged.
  find: " AND nth = 1"
  replace: ""
- name: unjudged-clicks-dropped
  class: null-handling
  why: A null verdict fails the comparison with 1.
  find: nvl(c.is_spam, 0)
  replace: c.is_spam
- name: last-report-dates-the-conversion
  class: duplicate-records
  why: A conversion reported again after midnight moves to the next day.
  find: min(v.report_time)
  replace: max(v.report_time)
