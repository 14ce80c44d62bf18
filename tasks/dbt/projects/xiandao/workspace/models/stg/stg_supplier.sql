select supplier_id, supplier_name, coalesce(rebate_pct, 0) * 0.01 as rebate_rate
from {{ source('ods', 'supplier') }}
where status = '合作中'
