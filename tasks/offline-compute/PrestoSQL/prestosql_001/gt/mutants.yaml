- name: counts-resent-batches
  class: duplicate-records
  why: A batch that was sent again has a new upload time.
  find: b.copy = 1 AND
  replace: ""
- name: mixes-units
  class: unit-or-format
  why: Half of the batches are in microseconds.
  find: IF(b.unit = 'us', 1e3, 1e0)
  replace: "1e0"
- name: rounds-the-rank-down
  class: wrong-calculation
  why: The nearest rank is a ceiling, and integer division is a floor.
  find: (q * n + 99) / 100
  replace: q * n / 100
