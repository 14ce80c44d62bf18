- name: retry-loses-closed-orders
  class: unsafe-write
  why: A second run replaces the day's partition without the orders that the first moved there.
  find: dt IN ('9999-12-31', '${bizdate}')
  replace: dt = '9999-12-31'
  replay_only: true
- name: repeated-creation-reopens
  class: duplicate-records
  why: A repeated creation of an order that closed earlier adds it a second time.
  find: "WHERE f.order_id IS NULL"
  replace: ""
- name: any-shipment-blocks-cancellation
  class: wrong-calculation
  why: A cancellation that came before the shipment takes effect.
  find: m.cancelled_at < nvl(m.shipped_at, '9999')
  replace: m.cancelled_at IS NOT NULL AND m.shipped_at IS NULL
- name: pence-taken-for-pounds
  class: unit-or-format
  why: The app sends amounts in pence.
  find: "if(source = 'app', 100, 1)"
  replace: "1"
- name: box-holds-one-order
  class: wrong-key
  why: A scan also delivers the parcels of other orders in the same box.
  find: "box.printed_at = l.printed_at"
  replace: "box.order_id = l.order_id"
- name: label-number-as-box
  class: wrong-key
  why: A label number is used again for another box.
  find: " AND box.printed_at = l.printed_at"
  replace: ""
