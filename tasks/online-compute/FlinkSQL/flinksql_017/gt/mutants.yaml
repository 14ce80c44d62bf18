- name: accounts-instead-of-customers
  class: wrong-key
  why: Two accounts of one customer count as two payees.
  find: COALESCE(p.cust_id, t.to_acc) AS payee
  replace: t.to_acc AS payee
- name: todays-rating
  class: point-in-time
  why: A rating made after the inflow is applied to it.
  find: " AND r.rated <= t.ts"
  replace: ""
- name: cards-are-other-banks
  class: wrong-key
  why: A card number is not found among the account numbers, and passes for an account elsewhere.
  find: "\nUNION ALL SELECT medium_no, acc_no, cust_id FROM dim_account"
  replace: ""
- name: sign-dropped-sides-kept
  class: unit-or-format
  why: A collection loses its minus sign, but still runs from the payee to the payer.
  find: "amount < 0 AS collected"
  replace: "FALSE AS collected"
- name: reversals-undone-for-good
  class: chain-cut-short
  why: A reversal that was reversed stays void, even when that second reversal was reversed in turn.
  find: FROM standing_reversal r
  replace: FROM never_reversed r
- name: overtaken-ratings-lost
  class: late-correction
  why: A rating that arrives after the customer's next one is ignored, as a deduplicating view would have it.
  find: FROM dwd_risk_rating) r
  replace: >-
    FROM (SELECT seq, cust_id, risk_level, CAST(rate_time AS TIMESTAMP(3)) AS rate_time FROM dwd_risk_rating) a
    WHERE NOT EXISTS (SELECT 1 FROM (SELECT seq, cust_id, CAST(rate_time AS TIMESTAMP(3)) AS rated FROM dwd_risk_rating) b
    WHERE b.cust_id = a.cust_id AND b.seq < a.seq AND b.rated > a.rate_time)) r
