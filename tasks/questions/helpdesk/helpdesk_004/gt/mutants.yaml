- name: batches-summed
  class: duplicate-records
  why: A day that was delivered again counts twice.
  find: "arg_max(api_calls, batch)"
  replace: "sum(api_calls)"
- name: mergers-ignored
  class: wrong-key
  why: A merged account stands alone.
  find: "while account[\"merged_into\"]"
  replace: "while False"
