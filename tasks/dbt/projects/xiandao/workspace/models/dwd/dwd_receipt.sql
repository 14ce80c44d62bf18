select receipts.*, receipts.net_qty * receipts.price_fen as amount_fen
from {{ ref('stg_receipt') }} as receipts
join {{ ref('dim_store') }} as stores on stores.store_id = receipts.store_id
