select
    reservations.reservation_id,
    reservations.guest_id,
    reservations.property_id,
    reservations.channel_code,
    reservations.status,
    cast(reservations.booked_at + properties.utc_offset_hours * interval '1 hour' as date) as booked_on,
    reservations.arrival,
    reservations.departure,
    coalesce(charges.room_revenue_eur, 0) as room_revenue_eur,
    coalesce(charges.total_revenue_eur, 0) as total_revenue_eur
from {{ ref('stg_reservations') }} as reservations
join {{ ref('dim_properties') }} as properties on properties.property_id = reservations.property_id
left join {{ ref('int_reservation_charges') }} as charges on charges.reservation_id = reservations.reservation_id
