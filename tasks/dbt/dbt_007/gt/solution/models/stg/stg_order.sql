select distinct on (order_id)
    order_id,
    store_id,
    nullif(member_id, 0) as member_id,
    status,
    pay_time,
    coalesce(coupon_fen, 0) as coupon_fen,
    freight_fen
from {{ source('ods', 'order_log') }}
order by order_id, cast(version as integer) desc
