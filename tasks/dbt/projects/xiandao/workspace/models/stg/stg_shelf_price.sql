select store_id, sku_id, price_fen, member_price_fen, shelf_no, export_date
from {{ source('ods', 'shelf_price') }}
