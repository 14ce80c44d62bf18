select deliveries.order_id, deliveries.rider_id, orders.store_id, orders.pay_date, arrived_time <= promised_time as is_on_time
from {{ ref('stg_delivery') }} as deliveries
join {{ ref('dwd_order') }} as orders on orders.order_id = deliveries.order_id
