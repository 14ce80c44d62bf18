select receipt_id, supplier_id, store_id, sku_id, net_qty, price_fen, receipt_date, net_qty * price_fen as amount_fen
from {{ ref('stg_receipt') }}
join {{ ref('dim_store') }} using (store_id)
where audit_status = '已审核'
