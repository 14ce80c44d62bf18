select
    store_id,
    sku_id,
    biz_date,
    sum(greatest(change_qty, 0)) as in_qty,
    sum(greatest(-change_qty, 0)) as out_qty,
    sum(sum(change_qty)) over (partition by store_id, sku_id order by biz_date) as closing_qty
from {{ ref('dwd_stock_move') }}
group by store_id, sku_id, biz_date
