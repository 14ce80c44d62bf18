- name: shortest-path
  class: wrong-calculation
  why: The shortest path is taken for the one that lasts longest.
  find: until DESC, n
  replace: n, until DESC
- name: path-length-ignored
  class: wrong-filter
  why: Path length limits are not checked.
  find: AND (c.pathlen IS NULL OR p.n - 1 <= c.pathlen)
  replace: ''
- name: decimal-serials-missed
  class: unit-or-format
  why: The second feed's decimal serials match nothing.
  find: IF(feed = 'ocsp',
  replace: IF(FALSE,
- name: serials-in-64-bits
  class: unit-or-format
  why: Long serials all become the largest 64-bit number.
  find: e.number = h.number
  replace: LEAST(e.number, 18446744073709551615) = LEAST(h.number, 18446744073709551615)
- name: any-name-will-do
  class: wrong-filter
  why: The latest scan counts although it asked for another site.
  find: COLLATE utf8mb4_0900_ai_ci = host
  replace: IS NOT NULL
- name: touching-listings-apart
  class: time-boundary
  why: An anchor leaves on the day that its next listing begins.
  find: o.added_on <= r.removed_on
  replace: o.added_on < r.removed_on
