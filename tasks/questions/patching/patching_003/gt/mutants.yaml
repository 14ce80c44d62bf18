- name: refusals-accepted
  why: A refused request is taken for an acceptance.
  find: " AND body !~ 'refused'"
  replace: ""
- name: acceptance-never-lapses
  why: An acceptance that ran out still counts.
  find: ">= datetime(2024, 6, 30)"
  replace: ">= datetime.min"
