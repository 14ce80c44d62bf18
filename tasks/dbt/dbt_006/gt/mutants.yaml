- name: coupon-remainder-lost
  class: wrong-calculation
  why: Shares that are rounded down add up to less than the coupon.
  find: if(is_largest, coupon_fen - sum(share_fen) over (partition by order_id), 0)
  replace: "0"
- name: first-entry-of-a-cost
  class: late-correction
  why: A cost that was entered again for the same date replaces the first entry.
  find: entered_time desc
  replace: entered_time
- name: refund-in-the-week-of-the-sale
  class: time-boundary
  why: A refund belongs to the week in which it was paid out.
  find: refunds.refund_date,
  replace: items.pay_date,
- name: every-refund-returns-goods
  class: wrong-filter
  why: With a refund alone the customer keeps the goods, so their cost stays.
  find: refunds.refund_type = '退货退款'
  replace: "true"
