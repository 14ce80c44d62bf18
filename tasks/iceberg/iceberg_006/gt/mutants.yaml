- name: totals-stop-at-the-end-date
  class: time-boundary
  why: 区间之后的当月累计也包含回刷过的日子。
  find: last_day_of_month(DATE '${end_date}')
  replace: DATE '${end_date}'
- name: filters-before-choosing-the-version
  class: late-correction
  why: 更正后的结束时间可能已在区间之外，旧版本不能顶替它。
  find: FROM ods.charge_order
  replace: FROM ods.charge_order WHERE date(ended_at + INTERVAL '8' HOUR) BETWEEN DATE '${start_date}' AND DATE '${end_date}'
- name: once-settled-always-settled
  class: point-in-time
  why: 撤销了结算的站月要回刷。
  find: max_by(status, changed_at) = '已结算'
  replace: bool_or(status = '已结算')
- name: rewrites-settled-months
  class: unsafe-write
  why: 已结算的站月即使有错也不能动。
  find: WHERE x.station_id IS NULL
  replace: ""
- name: moved-pile-counts-at-both-stations
  class: join-fan-out
  why: removed_on 当天，桩已经不在原来的站。
  find: o.stat_date < p.removed_on
  replace: o.stat_date <= p.removed_on
