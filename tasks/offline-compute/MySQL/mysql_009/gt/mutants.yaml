- name: accounts-as-customers
  class: wrong-key
  why: Each account of a group is a customer of its own.
  find: COALESCE(billing_parent_id, account_id)
  replace: account_id
- name: end-day-included
  class: time-boundary
  why: The first day without service is counted as served.
  find: ends_on > LAST_DAY
  replace: ends_on >= LAST_DAY
- name: churn-is-also-contraction
  class: join-fan-out
  why: A lost customer is counted in two movements.
  find: mrr > 0 AND mrr < prior
  replace: mrr < prior
- name: quarterly-as-monthly
  class: unit-or-format
  why: Only annual prices are spread over their months.
  find: / months_covered
  replace: / IF(months_covered = 12, 12, 1)
