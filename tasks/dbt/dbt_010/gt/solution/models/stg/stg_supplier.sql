select supplier_id, supplier_name, status, rebate_pct * 0.01 as rebate_rate
from {{ source('ods', 'supplier') }}
