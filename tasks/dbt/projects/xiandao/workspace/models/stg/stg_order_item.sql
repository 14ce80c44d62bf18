select item_id, order_id, sku_id, qty, amount_fen
from {{ source('ods', 'order_item') }}
