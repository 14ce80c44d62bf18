- name: undone-merges-apply
  class: late-correction
  why: A merge that was undone joins nothing.
  find: " AND m.status = '生效'"
  replace: ""
- name: silent-weeks-missing
  class: dropped-rows
  why: A week in which everybody churned still has its row.
  find: LEFT JOIN counted c
  replace: JOIN counted c
- name: history-cut-to-the-report
  class: time-boundary
  why: Users who were last active before the reported weeks look new.
  find: "), counted AS ("
  replace: "  WHERE datediff('${bizdate}', a.active_date) < 56\n), counted AS ("
