- name: every-visit-a-download
  class: wrong-filter
  why: Visits of under a minute swell the denominator.
  find: "visit[\"sent\"] >= visit[\"kbps\"] * 7500"
  replace: "visit[\"sent\"]"
- name: one-bit-rate
  class: unit-or-format
  why: Every show is taken to be at 128 kbps.
  find: "d[\"kbps\"]"
  replace: "128"
