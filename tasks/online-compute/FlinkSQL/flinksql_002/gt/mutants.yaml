- name: last-to-arrive-wins
  class: late-correction
  why: A retried old version arrives last and replaces the order's real state.
  find: ORDER BY row_ver DESC
  replace: ORDER BY sync_time DESC
- name: deletes-filtered-first
  class: late-correction
  why: With deletes removed before deduplication, a deleted order lives on in its previous version.
  find: FROM ods_order_binlog
  replace: FROM ods_order_binlog WHERE op_type <> 'D'
- name: deduplicated-within-shop
  class: wrong-key
  why: An order that moved is counted in both shops.
  find: PARTITION BY order_id
  replace: PARTITION BY shop_id, order_id
- name: integer-division
  class: wrong-calculation
  why: Dividing whole fen by 100 drops the fraction of a yuan.
  find: "* 0.01"
  replace: "/ 100"
