- name: utc-day
  class: time-boundary
  why: The day starts at 08:00 Beijing time.
  find: Asia/Shanghai
  replace: UTC
- name: empty-tag-is-a-test
  class: null-handling
  why: Real traffic from the newer client has an empty tag, not a null one.
  find: " OR stress_tag = ''"
  replace: ""
- name: late-rows-lost-for-the-day
  class: time-boundary
  why: A row behind the watermark is dropped outright, although later points must include it.
  find: WHERE stress_tag IS NULL OR stress_tag = ''
  replace: >-
    WHERE COALESCE(stress_tag, '') = ''
    AND (CURRENT_WATERMARK(trade_time) IS NULL OR trade_time > CURRENT_WATERMARK(trade_time))
- name: refunders-are-buyers
  class: wrong-filter
  why: Someone who only got a refund today is counted as a buyer.
  find: " FILTER (WHERE flow_type = '支付')"
  replace: ""
