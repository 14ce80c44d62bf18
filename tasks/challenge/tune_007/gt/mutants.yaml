- name: first-day-taken-off
  class: time-boundary
  why: The running total that is subtracted must end the day before the range.
  find: IF(sign > 0, 1, 0)
  replace: "1"
- name: whole-periods
  class: time-boundary
  why: A range starts and ends on any day, so totals of whole periods cannot answer it.
  find: d % length + IF(sign > 0, 1, 0)
  replace: IF(sign > 0, length, 0)
- name: top-ten-by-orders
  class: wrong-calculation
  why: Products are ranked by their revenue over the range.
  find: ORDER BY sum(revenue) DESC
  replace: ORDER BY sum(orders) DESC
