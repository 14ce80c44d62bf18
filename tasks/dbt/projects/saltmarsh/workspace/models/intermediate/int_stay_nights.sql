-- One row for each night that a reservation holds a room, past or future.
select reservations.reservation_id, reservations.property_id, reservations.room_id, calendar.day as night
from {{ ref('stg_reservations') }} as reservations
join {{ ref('stg_calendar') }} as calendar
    on calendar.day >= reservations.arrival and calendar.day < reservations.departure
where reservations.status <> 'cancelled'
