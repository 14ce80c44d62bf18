- name: page-counted-from-zero
  class: wrong-calculation
  why: 页码从 1 开始，第 1 页不跳过任何订单。
  find: (${page}-1)*20
  replace: ${page}*20
- name: last-day-left-out
  class: time-boundary
  why: 累计值记的是某天之前的数，所以区间要算到末日的后一天。
  find: DATEDIFF('${to_day}','2023-12-31')
  replace: DATEDIFF('${to_day}','2024-01-01')
- name: percentile-one-short
  class: wrong-calculation
  why: 分位数是累计单数刚好够数的那个时长，比还不够数的最大时长大 1。
  find: SET @p90=10
  replace: SET @p90=9
