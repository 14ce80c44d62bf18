select payment_id, reservation_id, method, amount_minor, paid_at
from {{ source('pms', 'payments') }}
where status = 'captured'
