- name: every-scale-has-five-points
  class: unit-or-format
  why: A seven-point question is turned around on its own scale.
  find: q.scale_max + 1 - a.answer
  replace: 6 - a.answer
- name: unknown-users-dropped
  class: null-handling
  why: Filtering on the outer side of the join removes respondents who are not in the user table.
  find: nvl(u.is_staff, false)
  replace: u.is_staff
- name: rate-over-all-respondents
  class: null-handling
  why: Those who did not answer are not in the denominator.
  find: nullif(count(score), 0)
  replace: count(*)
