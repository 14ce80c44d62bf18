- name: sizes-counted-apart
  class: join-fan-out
  why: Two sizes of a product put it in the basket twice.
  find: SELECT DISTINCT order_id
  replace: SELECT order_id
- name: one-parcel-only
  class: wrong-calculation
  why: A line sent back in two parcels looks half kept.
  find: sum(quantity) AS returned
  replace: max(quantity) AS returned
- name: gifts-count
  class: wrong-filter
  why: A free gift is taken for a purchase.
  find: unit_price_cents > 0
  replace: unit_price_cents >= 0
- name: discontinued-partners
  class: wrong-filter
  why: A product that is no longer sold takes a place.
  find: ' WHERE discontinued_on IS NULL'
  replace: ''
