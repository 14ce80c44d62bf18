- name: reads-only-tonight
  class: time-boundary
  why: 作业没跑的那一晚落地的记录，要由下一次运行补上。
  find: SELECT coalesce(max(CAST(split_part(body, ',', 1) AS BIGINT)), 0)
  replace: SELECT coalesce(max(date_diff('day', DATE '2020-01-01', DATE '${run_date}') - 1), 0)
  replay_only: true
- name: settles-after-a-month
  class: late-correction
  why: 补录和作废最迟在 45 天后才落地，只留一个月的抄表不够。
  find: "- 44 AS open_from"
  replace: "- 30 AS open_from"
  replay_only: true
- name: forgets-voided-readings
  class: duplicate-records
  why: 作废的记录也要记住，否则重发的旧记录会让这次抄表重新生效。
  find: x = anchor OR x / 524288 >= open_from
  replace: x = anchor OR x / 524288 >= open_from AND x / 65536 % 2 = 0
  replay_only: true
- name: rounds-each-month
  class: wrong-calculation
  why: 取整的是推算读数；每个月各自取整，区间的水量就会少掉。
  find: used * tail / length - used * head / length
  replace: used * (tail - head) / length
