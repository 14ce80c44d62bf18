- name: other-cities-left-out
  class: dropped-rows
  why: A visitor's devices are filed under the visitor's own city, and link accounts all the same.
  find: WHERE device <> 0
  replace: WHERE device > 0
- name: public-devices-link
  class: wrong-filter
  why: An office machine is public in a period in which more than 12 accounts used it.
  find: count(*) <= 12 AND min(account) > 0
  replace: min(account) > 0
- name: last-day-left-out
  class: time-boundary
  why: The period includes its last day.
  find: (1 << request.to_day + 1)
  replace: (1 << request.to_day)
