-- Guests who share an email address are one person.
select
    guest_id,
    case when email is null then guest_id else min(guest_id) over (partition by email) end as person_id
from {{ ref('stg_guests') }}
