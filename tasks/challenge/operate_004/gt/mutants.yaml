- name: reads-only-tonight
  class: time-boundary
  why: 作业没跑的那一晚落地的记录，要由下一次运行补上。
  find: WHERE n > done
  replace: WHERE n > done AND (done = 0 OR n = date_diff('day', DATE '2023-12-31', DATE '${run_date}'))
  replay_only: true
- name: settles-after-a-month
  class: late-correction
  why: 补录和作废最迟在 45 天后才落地，只留一个月的抄表不够。
  find: "- 44 AS open_from"
  replace: "- 30 AS open_from"
  replay_only: true
- name: rounds-each-month
  class: wrong-calculation
  why: 取整的是推算读数；每个月各自取整，区间的水量就会少掉。
  find: (x[4] - x[2]) * p[3] / (x[3] - x[1]) - (x[4] - x[2]) * p[2] / (x[3] - x[1])
  replace: (x[4] - x[2]) * (p[3] - p[2]) / (x[3] - x[1])
