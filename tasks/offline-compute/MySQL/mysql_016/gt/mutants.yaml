- name: oldest-issue-first
  class: wrong-calculation
  why: Cash is applied by invoice date instead of due date.
  find: ORDER BY late DESC
  replace: ORDER BY issued_on
- name: later-bounce-known
  class: point-in-time
  why: A payment that bounces after the report date is left out.
  find: OR bounced_on > @day
  replace: ''
- name: month-end-terms
  class: time-boundary
  why: Month-end terms are counted from the invoice date.
  find: LAST_DAY(issued_on)
  replace: issued_on
- name: prepaid-only-lost
  class: dropped-rows
  why: Customers with cash and no invoice disappear.
  find: pool LEFT JOIN invoice
  replace: pool JOIN invoice
