select rider_id, store_id, pay_date, count(*) as order_cnt, count(*) filter (where is_on_time) as on_time_cnt
from {{ ref('dwd_delivery') }}
group by rider_id, store_id, pay_date
