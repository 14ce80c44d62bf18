- name: missing-department-reads-as-subtotal
  class: null-handling
  why: A real null in a dimension is labelled like a subtotal.
  find: nvl(nullif(o.dept_name, ''), '未归属') AS dept
  replace: nullif(o.dept_name, '') AS dept
- name: every-earlier-price-joins
  class: join-fan-out
  why: Without an end to each price, usage after a change is counted twice.
  find: " AND u.usage_date < p.next_date"
  replace: ""
- name: unsampled-hours-in-the-weight
  class: null-handling
  why: Hours without a utilisation sample pull the average down.
  find: sum(if(util IS NULL, NULL, hours))
  replace: sum(hours)
