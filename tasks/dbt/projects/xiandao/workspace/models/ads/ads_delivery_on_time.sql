select store_id, sum(order_cnt) as order_cnt, round(100.0 * sum(on_time_cnt) / sum(order_cnt), 1) as on_time_pct
from {{ ref('dws_rider_day') }}
where pay_date between {{ bizdate() }} - 6 and {{ bizdate() }}
group by store_id
