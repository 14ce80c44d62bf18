- name: follow-up-one-day-short
  class: time-boundary
  why: 观察期从起始时段的次日算起，这样少算了最后一天。
  find: BETWEEN 1 AND ${follow_days}
  replace: BETWEEN 1 AND ${follow_days} - 1
- name: page-taken-for-cohort
  class: wrong-filter
  why: 一页里是此前 30 天用过起始功能的人，不只是起始时段内用过的。
  find: a[1] >= 30 + datediff('${end_dt}', '2024-03-07') % 8 - datediff('${end_dt}', '${start_dt}')
  replace: a[1] > 0
- name: days-counted-as-people
  class: join-fan-out
  why: 按天汇总的人数不能相加，回访多天的人只算一个。
  find: a[4] + IF(a[3] = q DIV 44, 0, 1)
  replace: a[4] + 1
