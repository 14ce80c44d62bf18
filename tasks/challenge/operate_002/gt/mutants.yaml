- name: expires-one-day-only
  class: time-boundary
  why: 作业没跑的那一晚，同样有一天的订单滑出窗口。
  find: d>@last-60 AND d<=@today-60
  replace: d=@today-60
  replay_only: true
- name: resent-order-wins
  class: duplicate-records
  why: 退款之后，原来那条“已支付”的变更还会重发。
  find: SELECT order_id, lsn+
  replace: SELECT order_id, DATEDIFF(landed_on,'2020-01-01')*100000+lsn+
  replay_only: true
- name: top-branch-is-a-sum
  class: wrong-calculation
  why: top_branch_fen 是直接下级里最大的一个，不是它们的合计。
  find: '@m3:=GREATEST(@m3,@v)'
  replace: '@m3:=@m3+@v'
