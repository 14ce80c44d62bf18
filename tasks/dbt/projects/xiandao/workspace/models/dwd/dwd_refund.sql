select
    refunds.refund_id,
    refunds.item_id,
    items.store_id,
    items.sku_id,
    refunds.refund_type,
    refunds.qty,
    refunds.amount_fen,
    {{ beijing_date('refunds.finish_time') }} as refund_date
from {{ ref('stg_refund') }} as refunds
join {{ ref('dwd_order_item') }} as items on items.item_id = refunds.item_id
