select room_id, property_id, room_type, opened_on, retired_on
from {{ source('pms', 'rooms') }}
