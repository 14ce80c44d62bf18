- name: refusals-accepted
  class: wrong-filter
  why: A refused request is taken for an acceptance.
  find: " AND body !~ 'refused'"
  replace: ""
- name: acceptance-never-lapses
  class: point-in-time
  why: An acceptance that ran out still counts.
  find: ">= datetime(2024, 6, 30)"
  replace: ">= datetime.min"
