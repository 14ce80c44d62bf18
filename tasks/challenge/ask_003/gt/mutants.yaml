- name: forty-twenty-forty
  class: wrong-calculation
  why: The first step gets 30%, the last 50%, and those between share 20%.
  find: THEN 0.5 WHEN 1 THEN 0.3
  replace: THEN 0.4 WHEN 1 THEN 0.4
- name: two-steps-halved
  class: wrong-calculation
  why: With no middle step, the first and the last share everything as 3 to 5.
  find: CASE place WHEN length
  replace: CASE if(length = 2, 2, place) WHEN length
- name: shipping-counted
  class: wrong-calculation
  why: Shipping is not revenue.
  find: AS value
  replace: + shipping AS value
- name: before-discount
  class: wrong-calculation
  why: Revenue is after the discount.
  find: goods - discount
  replace: goods
- name: refunded-orders-earn
  class: wrong-filter
  why: A refunded order earns nothing.
  find: " WHERE status = 'completed'"
  replace: ""
- name: refunded-order-leaves-its-touches
  class: wrong-filter
  why: A refunded order still ends the journey.
  find: status <> 'cancelled'
  replace: status NOT IN ('cancelled', 'refunded')
- name: cancelled-order-ends-the-journey
  class: wrong-filter
  why: The touches before a cancelled order count for the next one.
  find: FROM orders WHERE
  replace: FROM orders QUALIFY
- name: touches-used-again
  class: join-fan-out
  why: A touch counts for one order only.
  find: " AND touched_at > previous"
  replace: ""
- name: lookback-in-hours
  class: time-boundary
  why: The lookback is in calendar days, so all of the fourteenth day before counts.
  find: date_diff('day', touched_at, ordered_at)
  replace: epoch(ordered_at - touched_at) / 86400
- name: views-as-clicks
  class: wrong-filter
  why: Views count only in a journey with no click from a channel.
  find: "'view' THEN 2"
  replace: "'view' THEN 1"
- name: direct-before-views
  class: wrong-filter
  why: Direct visits count only where there is nothing else, not even a view.
  find: "'direct' THEN 3"
  replace: "'direct' THEN 1.5"
- name: nothing-is-direct
  class: null-handling
  why: An order with no touch is unattributed.
  find: "'unattributed'"
  replace: "'direct'"
- name: repeats-kept
  class: duplicate-records
  why: Touches of one channel in a row are one step.
  find: QUALIFY channel IS DISTINCT FROM lag(channel)
  replace: QUALIFY 0 < row_number()
- name: each-channel-once
  class: duplicate-records
  why: A channel that comes back after another is a new step.
  find: lag(channel) OVER (PARTITION BY order_id
  replace: lag(channel) OVER (PARTITION BY order_id, channel
- name: coupon-takes-all
  class: wrong-calculation
  why: The coupon's channel takes a quarter, and the journey shares the rest.
  find: 0, 0.25)
  replace: 0, 1)
