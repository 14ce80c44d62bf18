select store_id, pay_date, count(*) as order_cnt, count(distinct person_id) as buyer_cnt, {{ yuan('sum(paid_fen)') }} as paid_yuan
from {{ ref('dwd_order') }}
group by store_id, pay_date
