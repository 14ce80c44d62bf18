- name: filters-pass-on-levels
  why: A column that only filters or joins does not reach the output.
  find: WHERE s.usage = 'value'
  replace: ""
- name: pins-act-as-floors
  why: A pin can lower a column, and with it everything downstream.
  find: " AND NOT (n.kind <=> 'pin')"
  replace: ""
- name: failed-run-trusted
  why: A failed run's lineage describes nothing that was written.
  find: WHERE state = 'success'
  replace: ""
- name: renamed-taken-for-dropped
  why: A table that is missing from the catalogue may live on under another name.
  find: "WHERE statement LIKE '% RENAME TO %'"
  replace: "WHERE statement LIKE '% DROP TABLE %'"
- name: first-format-only
  why: The newer reporter writes its lineage under other keys.
  find: "WHERE state = 'success'\n  GROUP BY job_name"
  replace: "WHERE state = 'success'\n  GROUP BY job_name HAVING max_by(lineage, run_id) LIKE '%outputs%'"
