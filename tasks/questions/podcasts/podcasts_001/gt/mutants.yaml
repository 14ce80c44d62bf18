- name: largest-part-only
  class: wrong-calculation
  why: The parts of one download are not added up.
  find: "sum(bytes_sent)"
  replace: "max(bytes_sent)"
- name: crawlers-by-case
  class: wrong-filter
  why: FeedBot is taken for a listener.
  find: "NOT ILIKE"
  replace: "NOT LIKE"
