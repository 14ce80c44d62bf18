select sku_id, effective_date, cost_fen, entered_time
from {{ source('ods', 'sku_cost') }}
