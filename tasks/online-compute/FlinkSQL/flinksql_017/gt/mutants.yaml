- name: failed-reversals-undo
  why: A reversal that failed leaves the transfer standing.
  find: " AND r.outcome = '成功'"
  replace: ""
- name: accounts-instead-of-customers
  why: Two accounts of one customer count as two payees.
  find: COALESCE(p.cust_id, t.to_acc) AS payee
  replace: t.to_acc AS payee
- name: outflow-goes-to-the-earliest-inflow
  why: After a second large inflow, outflows still go to the first.
  find: ORDER BY i.ts DESC
  replace: ORDER BY i.ts ASC
- name: todays-rating
  why: A rating made after the inflow is applied to it.
  find: " AND r.rated <= t.ts"
  replace: ""
