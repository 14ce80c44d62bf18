- name: discounts-by-list-price
  why: The monthly thresholds count what was paid, after discounts and caps.
  find: s.total + paid
  replace: s.total + f[2]
- name: one-transfer-at-most
  why: A journey can change twice.
  find: (change leave)*
  replace: (change leave)?
- name: days-start-at-midnight
  why: A journey after midnight belongs to the operating day before.
  find: start_at - INTERVAL '4' HOUR
  replace: start_at
