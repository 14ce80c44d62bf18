select sku_id, sku_name, category_id, supplier_id
from {{ source('ods', 'sku') }}
