select supplier_id, supplier_name, coalesce(rebate_rate, 0) as rebate_rate
from {{ ref('stg_supplier') }}
where status = '合作中'
