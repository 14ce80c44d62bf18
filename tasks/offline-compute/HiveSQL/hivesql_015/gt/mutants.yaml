- name: first-crossing-is-payback
  class: wrong-calculation
  why: A refund can take a cohort below its spend again.
  find: max(if(revenue_cents < spend_cents, age + 1, 0))
  replace: min(if(revenue_cents >= spend_cents, age, NULL))
- name: restores-are-revenue
  class: duplicate-records
  why: A payment that is reported again after a reinstall was made only once.
  find: " AND p.purchased_at = p.paid_at"
  replace: ""
- name: worldwide-is-a-country
  class: join-fan-out
  why: Some reports carry their own total beside the countries.
  find: "nvl(max(if(country = 'WW', cents, NULL)), sum(cents))"
  replace: "sum(cents)"
- name: never-acquired-again
  class: time-boundary
  why: An install a week after the last acquisition acquires again.
  find: "{7}"
  replace: "+"
- name: refund-on-the-copy-lost
  class: late-correction
  why: A payment refunded after a restore shows the refund only on the copy.
  find: "min(refunded_at) OVER payment AS refunded_at"
  replace: "refunded_at"
- name: sandbox-number-hides-a-payment
  class: wrong-key
  why: A real payment can have the number of an earlier sandbox one.
  find: "store, environment, store_ref)"
  replace: "store, store_ref)"
