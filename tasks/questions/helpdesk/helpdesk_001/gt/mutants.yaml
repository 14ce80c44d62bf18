- name: one-merger-only
  class: chain-cut-short
  why: A buyer that was bought in turn keeps the revenue.
  find: "while account[\"merged_into\"]"
  replace: "if account[\"merged_into\"]"
- name: status-as-spelled
  class: unit-or-format
  why: PAID and Paid are left out.
  find: "lower(trim(status))"
  replace: "status"
