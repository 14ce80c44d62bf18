select distinct on (guest_id) guest_id, full_name, lower(email) as email, country, tier, updated_at
from {{ source('crm', 'guests') }}
order by guest_id, updated_at desc
