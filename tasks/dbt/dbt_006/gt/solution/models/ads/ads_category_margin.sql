with entries as (
    select store_id, sku_id, pay_date as biz_date, sales_fen, 0 as refund_fen, qty * unit_cost_fen as cost_fen
    from {{ ref('dwd_item_margin') }}

    union all

    select
        refunds.store_id,
        refunds.sku_id,
        refunds.refund_date,
        0,
        refunds.amount_fen,
        if(refunds.refund_type = '退货退款', -refunds.qty * items.unit_cost_fen, 0)
    from {{ ref('dwd_refund') }} as refunds
    join {{ ref('dwd_item_margin') }} as items using (item_id)
),

totals as (
    select store_id, top_category, sum(sales_fen) as sales, sum(refund_fen) as refunds, sum(cost_fen) as cost
    from entries
    join {{ ref('dim_sku') }} using (sku_id)
    where biz_date between {{ bizdate() }} - 6 and {{ bizdate() }}
    group by store_id, top_category
)

select
    store_id,
    top_category,
    {{ yuan('sales') }} as sales_yuan,
    {{ yuan('refunds') }} as refund_yuan,
    {{ yuan('cost') }} as cost_yuan,
    {{ yuan('sales - refunds - cost') }} as margin_yuan,
    case when sales > refunds then round(100.0 * (sales - refunds - cost) / (sales - refunds), 1) end as margin_pct
from totals
