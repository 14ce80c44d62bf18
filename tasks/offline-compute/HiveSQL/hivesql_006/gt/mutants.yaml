- name: funnel-stops-at-midnight
  class: time-boundary
  why: Later steps can fall in the next day's partition.
  find: date_add('${bizdate}', 1)
  replace: date_add('${bizdate}', 0)
- name: every-client-in-beijing-time
  class: time-boundary
  why: One build of the mini program logs UTC.
  find: "DIV 3600 * 3600"
  replace: "* 0"
- name: swapped-codes-trusted
  class: unit-or-format
  why: Two Android builds report adding to the cart as a favourite, and the reverse.
  find: "client IN ('android/8.2.0', 'android/8.2.1')"
  replace: "false"
- name: displaced-binding-lives-on
  class: point-in-time
  why: A new binding ends the old one, although nobody unbound it.
  find: "lead(bind_time, 1, '9999') OVER (PARTITION BY device_id ORDER BY bind_time)"
  replace: "'9999'"
- name: any-order-paid
  class: wrong-key
  why: The payment must be for the order of the step before.
  find: "p.order_id = o.order_id"
  replace: "p.sku_id = o.sku_id"
- name: payment-without-items-lost
  class: null-handling
  why: Some payments name only their order.
  find: "max(e.props['sku_ids']) OVER (PARTITION BY e.props['order_id'])"
  replace: "e.props['sku_ids']"
