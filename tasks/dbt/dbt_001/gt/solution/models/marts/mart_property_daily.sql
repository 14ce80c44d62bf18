with nights as (
    select day as night from {{ ref('stg_calendar') }} where {{ in_month('day') }}
),

codes as (
    select * from {{ ref('stay_codes') }}
),

bedrooms as (
    select * from {{ ref('dim_rooms') }}
    where room_type in (select code from codes where kind = 'room_type' and counts_in_statistics)
),

blocks as (
    select * from {{ ref('stg_room_blocks') }}
    where reason_code in (select code from codes where kind = 'block_reason' and counts_in_statistics)
),

available as (
    select bedrooms.property_id, nights.night, count(*) as rooms
    from bedrooms
    join nights
        on nights.night >= bedrooms.opened_on and (nights.night < bedrooms.retired_on or bedrooms.retired_on is null)
    where not exists (
        select 1 from blocks
        where blocks.room_id = bedrooms.room_id
            and nights.night between blocks.first_night and coalesce(blocks.last_night, nights.night)
    )
    group by bedrooms.property_id, nights.night
),

sold as (
    select stays.property_id, stays.night, count(distinct stays.room_id) as rooms
    from {{ ref('int_stay_nights') }} as stays
    join bedrooms on bedrooms.room_id = stays.room_id
    join {{ ref('stg_reservations') }} as reservations on reservations.reservation_id = stays.reservation_id
    left join codes on codes.kind = 'rate' and codes.code = reservations.rate_code
    where reservations.status in ('in_house', 'checked_out') and coalesce(codes.counts_in_statistics, true)
    group by stays.property_id, stays.night
),

revenue as (
    select property_id, business_date as night, sum(amount_eur) as eur
    from {{ ref('fct_charges') }}
    join {{ ref('charge_codes') }} using (charge_code)
    where revenue_group = 'room'
    group by property_id, business_date
),

daily as (
    select
        property_id,
        night,
        coalesce(available.rooms, 0) as rooms_available,
        coalesce(sold.rooms, 0) as rooms_sold,
        coalesce(revenue.eur, 0) as eur
    from {{ ref('dim_properties') }}
    cross join nights
    left join available using (property_id, night)
    left join sold using (property_id, night)
    left join revenue using (property_id, night)
)

select
    property_id,
    night,
    rooms_available,
    rooms_sold,
    round(eur, 2) as room_revenue_eur,
    round(100.0 * rooms_sold / nullif(rooms_available, 0), 1) as occupancy_pct,
    round(eur / nullif(rooms_sold, 0), 2) as adr_eur,
    round(sum(eur) over to_date / nullif(sum(rooms_available) over to_date, 0), 2) as revpar_to_date_eur
from daily
window to_date as (partition by property_id order by night)
