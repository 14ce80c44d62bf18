- name: first-in-first-out
  class: wrong-calculation
  why: The oldest lot is spent first, not the one that expires first.
  find: (lot.last_day, lot.id)
  replace: lot.id
- name: returned-in-spending-order
  class: wrong-calculation
  why: A partial return refills the lot that was drawn first.
  find: reversed(draws.get(txn.ref_txn_id, []))
  replace: draws.get(txn.ref_txn_id, [])
- name: expires-a-day-early
  class: time-boundary
  why: A lot cannot be spent on its last usable day.
  find: lot.last_day >= txn.day
  replace: lot.last_day > txn.day
- name: todays-terms-for-old-lots
  class: point-in-time
  why: Lots granted before the terms changed get the shorter validity.
  find: "\"day\", promised_days"
  replace: "\"day\", \"valid_days\""
- name: reissued-number-is-one-person
  class: wrong-key
  why: Points earned on a reissued number go to the person who had it before.
  find: " and ticket.handled_at > held_at"
  replace: ""
- name: later-replacement-applied
  class: point-in-time
  why: A card that was replaced after the business date already shows its new number.
  find: .where(F.to_date("handled_at") <= end)
  replace: ""
