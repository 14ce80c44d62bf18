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
- name: pence-taken-for-pounds
  why: The app sends amounts in pence.
  find: "if(source = 'app', 100, 1)"
  replace: "1"
- name: label-taken-for-a-parcel
  why: A parcel scanned under its label and its number is one parcel.
  find: "nvl(l.parcel, e.parcel)"
  replace: "e.parcel"
