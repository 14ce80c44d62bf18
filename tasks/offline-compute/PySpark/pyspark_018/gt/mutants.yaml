- name: zones-compared-as-they-are
  class: time-boundary
  why: Beijing publication times are compared with UTC payment times, so morning orders get the day before's rate.
  find: F.to_utc_timestamp("published_at", "Asia/Shanghai")
  replace: F.col("published_at")
- name: always-two-decimals
  class: unit-or-format
  why: Yen and dinars are treated as if they had cents.
  find: pow(10, decimals)
  replace: "100"
- name: refund-in-order-month
  class: time-boundary
  why: A refund is booked in the month of its order.
  find: r.refunded_at AS booked_at
  replace: paid_at AS booked_at
