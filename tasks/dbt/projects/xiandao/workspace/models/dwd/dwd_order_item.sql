select items.item_id, items.order_id, orders.store_id, orders.pay_date, items.sku_id, items.qty, items.amount_fen
from {{ ref('stg_order_item') }} as items
join {{ ref('dwd_order') }} as orders on orders.order_id = items.order_id
