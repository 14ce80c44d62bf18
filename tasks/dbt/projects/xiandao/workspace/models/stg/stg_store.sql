select store_id, store_name, city, coalesce(store_type, '直营') as store_type
from {{ source('ods', 'store') }}
where store_type is distinct from '测试'
