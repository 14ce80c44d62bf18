select
    property_id,
    property_name,
    currency,
    count(*) as stays,
    sum(departure - arrival) as nights,
    round(sum(lodging), 2) as lodging,
    round(sum(extras), 2) as extras,
    round(avg(extras), 2) as extras_per_spending_stay,
    round(sum(case when rate_code <> 'CORP' then 0.08 else 0.05 end * (lodging + coalesce(extras, 0))), 2) as management_fee
from {{ ref('int_report_stays') }}
join {{ ref('dim_properties') }} using (property_id)
where status = 'checked_out' and {{ in_month('departure') }}
group by property_id, property_name, currency
