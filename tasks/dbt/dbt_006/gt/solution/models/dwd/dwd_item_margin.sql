with costs as (
    select distinct on (sku_id, effective_date) sku_id, effective_date, cost_fen
    from {{ ref('stg_sku_cost') }}
    order by sku_id, effective_date, entered_time desc
),

shares as (
    select
        items.*,
        orders.coupon_fen,
        orders.coupon_fen * items.amount_fen // sum(items.amount_fen) over (partition by order_id) as share_fen,
        row_number() over (partition by order_id order by items.amount_fen desc, items.item_id) = 1 as is_largest
    from {{ ref('dwd_order_item') }} as items
    join {{ ref('dwd_order') }} as orders using (order_id)
)

select
    item_id,
    store_id,
    shares.sku_id,
    pay_date,
    qty,
    amount_fen - share_fen - if(is_largest, coupon_fen - sum(share_fen) over (partition by order_id), 0) as sales_fen,
    costs.cost_fen as unit_cost_fen
from shares
asof join costs on costs.sku_id = shares.sku_id and shares.pay_date >= costs.effective_date
