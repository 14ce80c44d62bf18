- name: greedy-pattern
  class: unit-or-format
  why: A greedy match runs from the first mark to the last.
  find: "[^#]*"
  replace: ".*"
- name: mentions-not-posts
  class: join-fan-out
  why: A post that names a topic and its alias counts twice.
  find: F.countDistinct("post_id")
  replace: F.count("post_id")
- name: eight-days
  class: time-boundary
  why: The week reaches back seven days before the business date.
  find: between(0, 6)
  replace: between(0, 7)
