- name: unaudited-receipts-reach-the-detail
  class: wrong-filter
  why: The filter that left the staging model has to move to the models that relied on it.
  file: models/dwd/dwd_receipt.sql
  find: where audit_status = '已审核'
  replace: ""
- name: untyped-store-earns-a-rebate
  class: null-handling
  why: Staging fills in a missing store type, where the old script's comparison drops the store.
  find: entered_type <> '加盟'
  replace: store_type <> '加盟'
- name: penalty-not-truncated
  class: wrong-calculation
  why: The old script divides whole numbers, so each line's penalty is cut to the fen.
  find: price_fen / 10)
  replace: price_fen * 0.1)
- name: table-name-still-written-in
  class: hard-coded-value
  why: The figures are right, but the report still names a source table.
  file: models/ads/ads_supplier_settlement.sql
  find: join {{ ref('stg_supplier') }} using (supplier_id)
  replace: join (select *, rebate_pct * 0.01 as rebate_rate from ods.supplier) as suppliers using (supplier_id)
