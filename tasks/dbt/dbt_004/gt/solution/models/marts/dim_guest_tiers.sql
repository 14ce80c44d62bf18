with versions as (
    select guest_id, coalesce(nullif(lower(trim(tier)), ''), 'none') as tier, updated_at
    from {{ ref('guests_snapshot') }}
),

changes as (
    select * from versions
    qualify tier is distinct from lag(tier) over (partition by guest_id order by updated_at)
)

select
    guest_id,
    tier,
    updated_at as valid_from,
    lead(updated_at) over (partition by guest_id order by updated_at) as valid_to
from changes
