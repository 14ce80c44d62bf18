- name: discounts-by-list-price
  class: wrong-calculation
  why: The monthly thresholds count what was paid, after discounts and caps.
  find: s.total + paid
  replace: s.total + f[2]
- name: one-transfer-at-most
  class: chain-cut-short
  why: A journey can change twice.
  find: (change leave)*
  replace: (change leave)?
- name: days-start-at-midnight
  class: time-boundary
  why: A journey after midnight belongs to the operating day before.
  find: start_at - INTERVAL '4' HOUR
  replace: start_at
- name: trusts-the-clock-register
  class: time-boundary
  why: For a few days one gate stamped taps 12 hours after the platform received them, and no inspection saw it.
  find: -coalesce(fast_hours, 0)
  replace: "0"
- name: prices-the-direct-line
  class: chain-cut-short
  why: Changing lines is a shorter way between some stations that also have a direct train.
  find: least(m, best[ARRAY[k[1], via]] + best[ARRAY[via, k[2]]])
  replace: m
- name: a-medium-registered-twice-taps-twice
  class: duplicate-records
  why: One account lists a medium in both cases.
  find: SELECT DISTINCT account_id
  replace: SELECT account_id
