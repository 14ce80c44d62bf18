- name: follow-up-one-day-short
  class: time-boundary
  why: 观察期从起始时段的次日算起，这样少算了最后一天。
  find: (${turns} + ${follow_days})
  replace: (${turns} + ${follow_days} - 1)
- name: partition-taken-for-cohort
  class: wrong-filter
  why: 分区里是任何时候用过起始功能的人，不只是起始时段内用过的。
  find: WHERE first_days > 0
  replace: WHERE first_days >= 0
- name: days-counted-as-people
  class: join-fan-out
  why: 按天汇总的人数不能相加，回访多天的人只算一个。
  find: count_if(next_days > 0)
  replace: sum(next_days)
