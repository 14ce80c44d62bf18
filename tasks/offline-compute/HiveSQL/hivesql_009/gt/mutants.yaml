- name: filters-pass-on-levels
  class: wrong-filter
  why: A column that only filters or joins does not reach the output.
  find: "nvl(usage, role_name) = 'value'"
  replace: "nvl(usage, role_name) IS NOT NULL"
- name: pins-act-as-floors
  class: wrong-calculation
  why: A pin can lower a column, and with it everything downstream.
  find: " AND nvl(n.kind, '') <> 'pin'"
  replace: ""
- name: first-format-only
  class: unit-or-format
  why: The newer reporter writes its lineage under other keys.
  find: "nvl(by_output, by_field)"
  replace: "by_output"
- name: renames-applied-to-later-runs
  class: point-in-time
  why: A name that was given up can pass to a new table.
  find: " AND c.executed_at > n.finished_at"
  replace: ""
- name: renamed-column-taken-for-dropped
  class: wrong-key
  why: A column that is missing from the catalogue may live on under another name.
  find: "'RENAME', 'CHANGE', 'DROP'"
  replace: "'RENAME', 'DROP'"
- name: new-column-taken-for-the-dropped-one
  class: wrong-key
  why: A column added under an old name has none of the old lineage.
  find: "'RENAME', 'CHANGE', 'DROP'"
  replace: "'RENAME', 'CHANGE'"
