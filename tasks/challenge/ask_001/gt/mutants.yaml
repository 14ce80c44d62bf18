- name: earned-when-issued
  class: point-in-time
  why: Commission is earned as each payment arrives, not when the invoice is issued.
  find: SELECT owner, co_rep_id, day,
  replace: SELECT owner, co_rep_id, issued_on AS day,
- name: credits-the-closer
  class: wrong-key
  why: The deal is the account owner's, whoever marked it won.
  find: o.rep_id AS owner
  replace: closed_by AS owner
- name: owner-at-signing
  class: point-in-time
  why: The owner on the day of issue counts.
  find: i.issued_on >= o.valid_from
  replace: i.signed_on >= o.valid_from
- name: splits-with-the-second-rep
  class: wrong-calculation
  why: The second rep's half comes on top of the owner's whole.
  find: owner AS rep_id, day, usd FROM
  replace: owner AS rep_id, day, usd * if(co_rep_id IS NULL, 1, 0.5) AS usd FROM
- name: pays-on-setup
  class: wrong-filter
  why: Setup fees earn nothing.
  find: 0.5) / term_months)
  replace: 0.5) / term_months + setup_cents)
- name: renewals-in-full
  class: wrong-calculation
  why: A renewal counts half.
  find: if(kind = 'renewal', 0.5, 1)
  replace: "1"
- name: later-years-in-full
  class: wrong-calculation
  why: The years after the first count half.
  find: (term_months - 12) * 0.5
  replace: (term_months - 12)
- name: rate-of-the-payment-day
  class: point-in-time
  why: A payment is converted at the rate of its month's last day.
  find: last_day(c.day) >= f.valid_from
  replace: c.day >= f.valid_from
- name: only-the-excess-at-15
  class: wrong-calculation
  why: Over quota, the whole month is paid at 15%.
  find: usd * 0.15,
  replace: quota * 0.10 + (usd - quota) * 0.15,
- name: whole-quarters-quota
  class: time-boundary
  why: Each month stands alone, against a third of the quota.
  find: quarterly_quota_cents / 3
  replace: quarterly_quota_cents
- name: full-quota-for-joiners
  class: time-boundary
  why: The quota of the first month is prorated by days.
  find: day(hired_on), 1)
  replace: 1, 1)
- name: full-quota-for-leavers
  class: time-boundary
  why: The quota of the last month is prorated by days.
  find: day(left_on), day(month_end))
  replace: day(month_end), day(month_end))
- name: leavers-unpaid
  class: wrong-filter
  why: A leaver is still paid on later payments.
  find: FROM credited JOIN reps USING (rep_id)
  replace: FROM credited JOIN reps USING (rep_id) WHERE day <= coalesce(left_on, day)
- name: every-refund-comes-out
  class: wrong-filter
  why: Only cancellations come back out.
  find: WHERE reason = 'cancellation'
  replace: ""
- name: refund-in-its-own-month
  class: late-correction
  why: A cancellation restates the month of the last payment.
  find: max(paid_on), -r
  replace: refunded_on, -r
- name: negative-month-forgiven
  class: wrong-calculation
  why: A negative month is taken from the following ones.
  find: sum(due) OVER w
  replace: sum(greatest(due, 0)) OVER w
