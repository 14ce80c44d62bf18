- name: refusals-counted
  why: A refused credit is summed too.
  find: " and \"cannot\" not in row[\"text\"]"
  replace: ""
- name: dollar-sign-only
  why: Amounts written with USD are missed.
  find: "(?:\\$|USD )"
  replace: "\\$"
