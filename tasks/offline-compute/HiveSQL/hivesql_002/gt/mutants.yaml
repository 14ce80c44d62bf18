- name: returning-account-is-new
  class: duplicate-records
  why: A second registration of the same account makes no new user.
  find: "r.nth = 1 AND "
  replace: ""
- name: background-launch-is-activity
  class: wrong-filter
  why: Launches that the system starts are not activity.
  find: " AND t.initiator = '用户'"
  replace: ""
- name: immature-cohort-has-a-rate
  class: null-handling
  why: A seventh day that has not come yet is unknown, not zero.
  find: if(age >= 7, round(avg(d7), 4), NULL)
  replace: round(avg(d7), 4)
