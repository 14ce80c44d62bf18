- name: expires-one-day-only
  class: time-boundary
  why: 作业没跑的那一晚，同样有一天的订单滑出窗口。
  find: paid_on > @since - INTERVAL 60 DAY AND paid_on <= @cutoff
  replace: paid_on = @cutoff
  replay_only: true
- name: resent-order-wins
  class: duplicate-records
  why: 退款之后，原来那条“已支付”的变更还会重发。
  find: c.lsn > coalesce(o.lsn, -1)
  replace: c.lsn <> coalesce(o.lsn, -1)
  replay_only: true
- name: takes-back-an-expired-order
  class: late-correction
  why: 已经滑出窗口的订单再被改动时，不能再扣一次。
  find: if(o.paid_on > @cutoff, o.dealer_id, NULL)
  replace: if(o.paid_on IS NOT NULL, o.dealer_id, NULL)
  replay_only: true
- name: no-transaction
  class: unsafe-write
  why: 作业中途被杀时，已记下的订单不会再被处理，它们的变化量却还没传完。
  find: "START TRANSACTION;\n"
  replace: ""
  replay_only: true
