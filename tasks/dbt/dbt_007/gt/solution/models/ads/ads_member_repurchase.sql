with buying_days as (
    select distinct person_id, pay_date
    from {{ ref('dwd_order') }}
    where person_id is not null and not is_fully_refunded
),

people as (
    select
        pay_date as first_date,
        lead(pay_date) over (partition by person_id order by pay_date) as second_date,
        row_number() over (partition by person_id order by pay_date) as day_no
    from buying_days
)

select
    cast(date_trunc('month', first_date) as date) as first_month,
    count(*) as new_cnt,
    count(*) filter (where second_date <= first_date + 30) as repurchase_cnt,
    round(100.0 * count(*) filter (where second_date <= first_date + 30) / count(*), 1) as repurchase_pct
from people
where day_no = 1 and first_date + 30 <= {{ bizdate() }}
group by 1
