- name: bot-counts-as-reply
  class: wrong-filter
  why: The automatic acknowledgement is taken for staff.
  find: "== \"agent\""
  replace: "!= \"customer\""
- name: limit-is-late
  class: time-boundary
  why: A reply at the limit is counted as a miss.
  find: "> limits"
  replace: ">= limits"
