select guests.guest_id, identities.person_id, guests.full_name, guests.email, guests.country, guests.tier
from {{ ref('stg_guests') }} as guests
join {{ ref('int_guest_identities') }} as identities on identities.guest_id = guests.guest_id
