- name: filters-pass-on-levels
  class: wrong-filter
  why: A column that only filters or joins does not reach the output.
  find: WHERE s.usage = 'value'
  replace: ""
- name: pins-act-as-floors
  class: wrong-calculation
  why: A pin can lower a column, and with it everything downstream.
  find: " AND NOT (n.kind <=> 'pin')"
  replace: ""
- name: first-format-only
  class: unit-or-format
  why: The newer reporter writes its lineage under other keys.
  find: "WHERE state = 'success'\n  GROUP BY job_name"
  replace: "WHERE state = 'success'\n  GROUP BY job_name HAVING max_by(lineage, run_id) LIKE '%outputs%'"
- name: renames-applied-to-later-runs
  class: point-in-time
  why: A name that was given up can pass to a new table.
  find: "c.executed_at > finished_at"
  replace: "true"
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
