select id as ride_id, station_id, rider_id, minutes, fee_cents
from {{ source('docks', 'rides') }}
where status <> 'cancelled'
