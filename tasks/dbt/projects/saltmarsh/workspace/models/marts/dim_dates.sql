select day, cast(date_trunc('month', day) as date) as month_start, extract(isodow from day) in (5, 6) as is_weekend_night
from {{ ref('stg_calendar') }}
