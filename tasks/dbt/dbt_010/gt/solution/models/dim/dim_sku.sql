select sku.sku_id, sku.sku_name, category.category_name, category.top_category, supplier.supplier_name
from {{ ref('stg_sku') }} as sku
join {{ ref('dim_category') }} as category on category.category_id = sku.category_id
left join {{ ref('dim_supplier') }} as supplier on supplier.supplier_id = sku.supplier_id
