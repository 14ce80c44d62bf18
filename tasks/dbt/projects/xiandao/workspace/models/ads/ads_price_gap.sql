select prices.sku_id, {{ yuan('min(price_fen)') }} as lowest_yuan, {{ yuan('max(price_fen)') }} as highest_yuan
from {{ ref('stg_shelf_price') }} as prices
join {{ ref('dim_store') }} as stores on stores.store_id = prices.store_id
group by prices.sku_id
