with rates as (
    select *, lead(rate_date) over (partition by currency order by rate_date) as next_date
    from {{ ref('stg_fx_rates') }}
)

select calendar.day, rates.currency, rates.eur_per_unit
from {{ ref('stg_calendar') }} as calendar
join rates on calendar.day >= rates.rate_date and (calendar.day < rates.next_date or rates.next_date is null)

union all

select day, 'EUR', 1
from {{ ref('stg_calendar') }}
