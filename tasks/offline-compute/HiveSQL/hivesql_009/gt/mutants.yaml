- name: filters-pass-on-levels
  why: A column that only filters or joins does not reach the output.
  find: WHERE s.usage = 'value'
  replace: ""
- name: pins-act-as-floors
  why: A pin can lower a column, and with it everything downstream.
  find: " AND NOT (n.kind <=> 'pin')"
  replace: ""
- name: upper-case-sources-lost
  why: Some jobs report their sources in capitals.
  find: lower(s.`column`)
  replace: s.`column`
- name: failed-run-trusted
  why: A failed run's lineage describes nothing that was written.
  find: WHERE state = 'success'
  replace: ""
