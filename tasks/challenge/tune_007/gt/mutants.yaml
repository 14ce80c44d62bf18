- name: first-day-taken-off
  class: time-boundary
  why: The running total that is subtracted must end the day before the range.
  find: DATE '${from_day}') AS first_day
  replace: DATE '${from_day}') + 1 AS first_day
- name: whole-periods
  class: time-boundary
  why: A range starts and ends on any day, so totals of whole periods cannot answer it.
  find: ARRAY[first_day, day_after]
  replace: ARRAY[first_day / span * span, day_after / span * span]
- name: top-ten-by-orders
  class: wrong-calculation
  why: Products are ranked by their revenue over the range.
  find: array_sort(array_agg(ARRAY[-revenue, item, orders]))
  replace: transform(array_sort(array_agg(ARRAY[-orders, item, revenue])), r -> ARRAY[-r[3], r[2], -r[1]])
