select
    s.station_id,
    s.station_name,
    count(distinct r.rider_id) as riders,
    coalesce(sum(r.fee_cents), 0) as fee_cents
from {{ ref('stations') }} as s
left join {{ ref('stg_rides') }} as r on r.station_id = s.station_id and r.minutes >= 2
group by 1, 2
