select items.store_id, sku.sku_name, sum(items.qty) as qty,
    rank() over (partition by items.store_id order by sum(items.qty) desc) as qty_rank
from {{ ref('dwd_order_item') }} as items
join {{ ref('dim_sku') }} as sku on sku.sku_id = items.sku_id
where items.pay_date between {{ bizdate() }} - 6 and {{ bizdate() }} and items.amount_fen > 0
group by items.store_id, sku.sku_name
