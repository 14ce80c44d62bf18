select
    own.category_id,
    own.category_name,
    coalesce(grandparent.category_name, parent.category_name, own.category_name) as top_category
from {{ ref('stg_category') }} as own
left join {{ ref('stg_category') }} as parent on parent.category_id = own.parent_id
left join {{ ref('stg_category') }} as grandparent on grandparent.category_id = parent.parent_id
