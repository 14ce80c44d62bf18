{{ config(materialized='table') }}

-- The reports count a rebate under extras, unlike the revenue groups of charge_codes.
with amounts as (
    select
        reservation_id,
        sum(amount_local) filter (where charge_code in ('ROOM', 'UPGRADE')) as lodging,
        sum(amount_local) filter (where charge_code not in ('ROOM', 'UPGRADE', 'NOSHOW')) as extras
    from {{ ref('int_postings') }}
    where not is_void
    group by reservation_id
)

select reservation_id, property_id, status, rate_code, arrival, departure, amounts.lodging, amounts.extras
from {{ ref('stg_reservations') }}
join {{ ref('dim_properties') }} using (property_id)
left join amounts using (reservation_id)
where status in ('in_house', 'checked_out')
