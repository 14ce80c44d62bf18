- name: tasks-that-never-ran-vanish
  class: dropped-rows
  why: An inner join hides the tasks that produced nothing.
  find: LEFT JOIN produced
  replace: JOIN produced
- name: later-rerun-moves-the-finish
  class: wrong-calculation
  why: The first success is when the data was there.
  find: min(end_time)
  replace: max(end_time)
- name: dry-run-produces
  class: wrong-filter
  why: A dry run succeeds without producing data.
  find: " AND run_type <> '空跑'"
  replace: ""
