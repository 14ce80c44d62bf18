with refunded as (
    select item_id, sum(qty) as qty from {{ ref('stg_refund') }} group by item_id
),

goods as (
    select items.order_id, sum(items.amount_fen) as amount_fen, sum(items.qty) as qty, sum(refunded.qty) as refunded_qty
    from {{ ref('stg_order_item') }} as items
    left join refunded on refunded.item_id = items.item_id
    group by items.order_id
)

select
    orders.order_id,
    orders.store_id,
    members.person_id,
    {{ beijing_date('orders.pay_time') }} as pay_date,
    orders.coupon_fen,
    goods.amount_fen - orders.coupon_fen + orders.freight_fen as paid_fen,
    coalesce(goods.refunded_qty, 0) >= goods.qty as is_fully_refunded
from {{ ref('stg_order') }} as orders
join {{ ref('dim_store') }} as stores on stores.store_id = orders.store_id
join goods on goods.order_id = orders.order_id
left join {{ ref('dim_member') }} as members on members.member_id = orders.member_id
where orders.status not in ('待支付', '已取消')
