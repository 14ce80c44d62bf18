- name: contracts-never-end
  class: join-fan-out
  why: An ended contract still joins, so later sales are paid twice.
  find: coalesce(c.valid_to, DATE '9999-12-31')
  replace: DATE '9999-12-31'
- name: last-day-lost
  class: time-boundary
  why: A timestamp compared with the last day loses everything after its midnight.
  find: CAST(s.sold_at AS DATE)
  replace: s.sold_at
- name: any-refund-request
  class: wrong-filter
  why: Rejected and pending refunds remove the sale too.
  find: " AND r.status = 'APPROVED'"
  replace: ""
- name: distinct-amounts
  class: join-fan-out
  why: The old patch for the fan-out stays, and sales of equal amounts collapse.
  find: sum(s.amount) AS gross
  replace: sum(DISTINCT s.amount) AS gross
