select calendar.day, rates.currency, rates.eur_per_unit
from {{ ref('stg_calendar') }} as calendar
join {{ ref('stg_fx_rates') }} as rates on rates.rate_date = calendar.day

union all

select day, 'EUR', 1
from {{ ref('stg_calendar') }}
