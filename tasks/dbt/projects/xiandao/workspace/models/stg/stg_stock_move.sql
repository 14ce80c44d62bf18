select distinct move_id, store_id, sku_id, move_type, qty, biz_date
from {{ source('ods', 'stock_move') }}
