select
    receipt_id,
    supplier_id,
    store_id,
    sku_id,
    doc_type,
    qty,
    reject_qty,
    case when doc_type = '退供' then -qty else qty - coalesce(reject_qty, 0) end as net_qty,
    price_fen,
    receipt_date,
    audit_status
from {{ source('ods', 'receipt') }}
where audit_status <> '已作废'
