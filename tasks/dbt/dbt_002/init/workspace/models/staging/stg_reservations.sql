with events as (
    select distinct on (reservation_id) *
    from {{ source('pms', 'reservation_events') }}
    where op <> 'D'
    order by reservation_id, version desc
)

select
    reservation_id,
    guest_id,
    property_id,
    room_id,
    channel_code,
    rate_code,
    lower(status) as status,
    arrival,
    departure,
    booked_at
from events
