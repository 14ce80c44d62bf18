select rooms.*, codes.description as room_type_name
from {{ ref('stg_rooms') }} as rooms
join {{ ref('dim_properties') }} as properties on properties.property_id = rooms.property_id
left join {{ ref('stay_codes') }} as codes on codes.kind = 'room_type' and codes.code = rooms.room_type
