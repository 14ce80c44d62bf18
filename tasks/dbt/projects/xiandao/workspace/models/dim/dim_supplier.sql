select supplier_id, supplier_name, rebate_rate
from {{ ref('stg_supplier') }}
