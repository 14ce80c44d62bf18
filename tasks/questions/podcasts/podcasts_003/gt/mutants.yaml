- name: every-visit-a-download
  why: Visits of under a minute swell the denominator.
  find: "visit[\"sent\"] >= visit[\"kbps\"] * 7500"
  replace: "visit[\"sent\"]"
- name: one-bit-rate
  why: Every show is taken to be at 128 kbps.
  find: "d[\"kbps\"]"
  replace: "128"
