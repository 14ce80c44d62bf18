select reservation_id, sum(amount_local) as paid_local
from {{ ref('fct_payments') }}
group by reservation_id
