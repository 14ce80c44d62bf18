- name: retry-loses-closed-orders
  why: A second run replaces the day's partition without the orders that the first moved there.
  find: dt IN ('9999-12-31', '${bizdate}')
  replace: dt = '9999-12-31'
  replay_only: true
- name: repeated-creation-reopens
  why: A repeated creation of an order that closed earlier adds it a second time.
  find: "LEFT ANTI JOIN dwd.order_fulfilment_acc f ON f.order_id = n.order_id AND f.dt < '${bizdate}'"
  replace: ""
- name: any-shipment-blocks-cancellation
  why: A cancellation that came before the shipment takes effect.
  find: m.cancelled_at < nvl(m.shipped_at, '9999')
  replace: m.cancelled_at IS NOT NULL AND m.shipped_at IS NULL
- name: last-scan-wins
  why: A repeated delivery scan moves the parcel's time forward.
  find: min(event_time) AS delivered_at
  replace: max(event_time) AS delivered_at
