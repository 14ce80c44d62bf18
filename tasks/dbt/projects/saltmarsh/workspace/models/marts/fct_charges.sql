select postings.*, postings.amount_local * fx.eur_per_unit as amount_eur
from {{ ref('int_postings') }} as postings
left join {{ ref('int_daily_fx') }} as fx on fx.currency = postings.currency and fx.day = postings.business_date
