- name: first-in-first-out
  why: The oldest lot is spent first, not the one that expires first.
  find: (lot.last_day, lot.id)
  replace: lot.id
- name: returned-in-spending-order
  why: A partial return refills the lot that was drawn first.
  find: reversed(draws.get(txn.ref_txn_id, []))
  replace: draws.get(txn.ref_txn_id, [])
- name: expires-a-day-early
  why: A lot cannot be spent on its last usable day.
  find: lot.last_day >= txn.day
  replace: lot.last_day > txn.day
