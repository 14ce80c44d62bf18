select
    guests.person_id,
    count(*) as stays,
    max(reservations.departure) as last_departure,
    sum(reservations.total_revenue_eur) as revenue_eur
from {{ ref('fct_reservations') }} as reservations
join {{ ref('dim_guests') }} as guests on guests.guest_id = reservations.guest_id
where reservations.status = 'checked_out'
group by guests.person_id
