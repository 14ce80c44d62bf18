- name: name-matched-as-a-substring
  class: unit-or-format
  why: Another experiment's name ends with this one's.
  find: str_to_map(e.assignments, ';', ':')['${experiment}']
  replace: nullif(regexp_extract(e.assignments, '${experiment}:([a-z0-9_]+)', 1), '')
- name: contaminated-users-kept
  class: wrong-filter
  why: Users who saw two variants belong to neither.
  find: HAVING min(exposed.variant) = max(exposed.variant)
  replace: ""
- name: last-day-lost
  class: time-boundary
  why: A time on the last day sorts after the bare date.
  find: substr(e.exposed_at, 1, 10)
  replace: e.exposed_at
- name: control-named-control
  class: hard-coded-value
  why: Each experiment names its own control variant.
  find: min(control_variant)
  replace: "'control'"
  replay_only: true
