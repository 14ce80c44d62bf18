- name: never-lands-the-day-before
  class: time-boundary
  why: Auckland to Honolulu arrives on an earlier date.
  find: sequence(-1, 3)
  replace: sequence(0, 3)
- name: revives-withdrawn-changes
  class: late-correction
  why: Filtering out withdrawals first brings back the change that they withdrew.
  find: FROM ods.schedule_change
  replace: FROM ods.schedule_change WHERE kind <> '撤销'
- name: judges-by-the-arriving-flight
  class: wrong-calculation
  why: A connection is domestic only if both flights are.
  find: domestic AND lead(domestic) OVER w
  replace: domestic
