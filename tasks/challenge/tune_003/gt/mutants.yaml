- name: page-counted-from-zero
  class: wrong-calculation
  why: 页码从 1 开始，第 1 页不跳过任何订单。
  find: (${page} - 1) * 20
  replace: ${page} * 20
- name: last-day-left-out
  class: time-boundary
  why: 累计值记的是某天之前的数，所以区间要算到末日的后一天。
  find: DATEDIFF('${to_day}', '2024-01-01') + 1
  replace: DATEDIFF('${to_day}', '2024-01-01')
- name: percentile-one-short
  class: wrong-calculation
  why: 二分找到的是还不够数的最大时长，分位数比它大 1。
  find: SELECT 90, @p90 + 1
  replace: SELECT 90, @p90
