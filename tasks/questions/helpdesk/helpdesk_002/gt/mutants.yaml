- name: bot-counts-as-reply
  why: The automatic acknowledgement is taken for staff.
  find: "== \"agent\""
  replace: "!= \"customer\""
- name: limit-is-late
  why: A reply at the limit is counted as a miss.
  find: "> limits"
  replace: ">= limits"
