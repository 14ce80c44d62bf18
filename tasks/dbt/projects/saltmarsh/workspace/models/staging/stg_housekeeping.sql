select task_id, room_id, day, minutes, outcome = 'done' as is_done
from {{ source('pms', 'housekeeping') }}
