- name: suffixes-sorted-as-text
  class: unit-or-format
  why: Free slugs are taken in text order, so 10 comes before 2.
  find: base ORDER BY n)
  replace: base ORDER BY slug)
- name: reserved-everywhere
  class: wrong-filter
  why: A word reserved on one site is refused on all.
  find: AND (r.site IS NULL OR r.site = c.site)
  replace: ''
- name: taken-on-any-site
  class: wrong-key
  why: Slugs are kept unique across sites.
  find: s.site = c.site AND
  replace: ''
- name: first-revision
  class: late-correction
  why: The day's first revision supplies the title.
  find: revision DESC
  replace: revision
