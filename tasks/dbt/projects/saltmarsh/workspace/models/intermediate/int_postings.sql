select
    postings.posting_id,
    postings.revision,
    postings.reservation_id,
    postings.property_id,
    postings.charge_code,
    {{ business_date('postings.posted_at', 'properties') }} as business_date,
    postings.is_void,
    properties.currency,
    case when postings.is_void then 0 else {{ in_units('postings.amount_minor', 'properties') }} end as amount_local
from {{ ref('stg_postings') }} as postings
join {{ ref('dim_properties') }} as properties on properties.property_id = postings.property_id
