select nights.property_id, nights.night, dates.is_weekend_night, count(*) as reserved_nights
from {{ ref('int_stay_nights') }} as nights
join {{ ref('dim_properties') }} as properties on properties.property_id = nights.property_id
join {{ ref('dim_dates') }} as dates on dates.day = nights.night
group by nights.property_id, nights.night, dates.is_weekend_night
