with stays as (
    select *, greatest(departure - arrival, 1) as nights, rate_code not in ('COMP', 'HOUSE') as is_liable
    from {{ ref('int_report_stays') }}
    where {{ in_month('arrival') }} and lodging is not null
)

select
    property_id,
    city,
    count(*) as stays,
    count(*) filter (where is_liable) as liable_stays,
    round(sum(0.03 * lodging / nights * least(nights, 7)) filter (where is_liable), 2) as levy
from stays
join {{ ref('dim_properties') }} using (property_id)
group by property_id, city
