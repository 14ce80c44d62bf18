select
    payments.payment_id,
    payments.reservation_id,
    properties.property_id,
    payments.method,
    {{ business_date('payments.paid_at', 'properties') }} as business_date,
    {{ in_units('payments.amount_minor', 'properties') }} as amount_local
from {{ ref('stg_payments') }} as payments
join {{ ref('stg_reservations') }} as reservations on reservations.reservation_id = payments.reservation_id
join {{ ref('dim_properties') }} as properties on properties.property_id = reservations.property_id
