select rooms.property_id, tasks.day, count(*) as rooms_cleaned, sum(tasks.minutes) as minutes
from {{ ref('stg_housekeeping') }} as tasks
join {{ ref('dim_rooms') }} as rooms on rooms.room_id = tasks.room_id
where tasks.is_done
group by rooms.property_id, tasks.day
