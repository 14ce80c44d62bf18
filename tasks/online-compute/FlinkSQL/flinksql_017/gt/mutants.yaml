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
- name: cards-are-other-banks
  why: A card number is not found among the account numbers, and passes for an account elsewhere.
  find: "\nUNION ALL SELECT medium_no, acc_no, cust_id FROM dim_account"
  replace: ""
- name: sign-dropped-sides-kept
  why: A collection loses its minus sign, but still runs from the payee to the payer.
  find: "amount < 0 AS collected"
  replace: "FALSE AS collected"
