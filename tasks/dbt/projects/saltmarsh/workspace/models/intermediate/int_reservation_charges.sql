select
    charges.reservation_id,
    sum(case when codes.revenue_group = 'room' then charges.amount_eur else 0 end) as room_revenue_eur,
    sum(charges.amount_eur) as total_revenue_eur,
    sum(charges.amount_local) as charged_local
from {{ ref('fct_charges') }} as charges
join {{ ref('charge_codes') }} as codes on codes.charge_code = charges.charge_code
group by charges.reservation_id
