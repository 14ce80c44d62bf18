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
- name: replaced-card-is-a-new-member
  why: Points stay behind on a lost card.
  find: "latest_card(\"member_id\")"
  replace: "F.col(\"member_id\")"
- name: todays-terms-for-old-lots
  why: Lots granted before the terms changed get the shorter validity.
  find: "\"day\", promised_days"
  replace: "\"day\", \"valid_days\""
