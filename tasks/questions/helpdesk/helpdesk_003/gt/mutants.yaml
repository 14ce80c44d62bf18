- name: refusals-counted
  class: wrong-filter
  why: A refused credit is summed too.
  find: " and \"cannot\" not in row[\"text\"]"
  replace: ""
- name: dollar-sign-only
  class: unit-or-format
  why: Amounts written with USD are missed.
  find: "(?:\\$|USD )"
  replace: "\\$"
