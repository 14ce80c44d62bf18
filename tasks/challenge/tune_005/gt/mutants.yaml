- name: last-day-left-out
  class: time-boundary
  why: The period includes its last day.
  find: <= {last - cuts[part]}
  replace: < {last - cuts[part]}
- name: first-corner-wins
  class: wrong-calculation
  why: A longer period can add devices, make the account a customer, or make its device public.
  find: c -> {fits}), -1)
  replace: c -> {fits}), 1)
- name: cell-taken-for-period
  class: wrong-filter
  why: A row lists the accounts that are linked in any period of its cell, and not only in the one that is asked for.
  find: y -> y.v != '10'
  replace: y -> y.a > 0
