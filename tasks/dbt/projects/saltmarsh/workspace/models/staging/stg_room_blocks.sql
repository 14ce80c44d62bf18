select block_id, room_id, reason_code, first_night, last_night
from {{ source('pms', 'room_blocks') }}
