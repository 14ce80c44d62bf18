with stays as (
    select
        reservations.*,
        contracts.commission_rate,
        row_number() over (partition by reservations.reservation_id order by contracts.property_id nulls last) as choice
    from {{ ref('fct_reservations') }} as reservations
    join {{ ref('stg_channel_contracts') }} as contracts
        on contracts.channel_code = reservations.channel_code
        and coalesce(contracts.property_id, reservations.property_id) = reservations.property_id
        and reservations.booked_on >= contracts.valid_from
        and (reservations.booked_on <= contracts.valid_to or contracts.valid_to is null)
    where reservations.status = 'checked_out' and {{ in_month('reservations.departure') }}
)

select
    property_id,
    channel_code,
    count(*) as stays,
    round(sum(room_revenue_eur), 2) as room_revenue_eur,
    round(sum(room_revenue_eur * commission_rate), 2) as commission_eur
from stays
where choice = 1
group by property_id, channel_code
