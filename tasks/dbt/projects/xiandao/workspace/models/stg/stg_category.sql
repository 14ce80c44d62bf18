select category_id, parent_id, category_name
from {{ source('ods', 'category') }}
