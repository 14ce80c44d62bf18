with balances as (
    select
        reservations.reservation_id,
        reservations.property_id,
        reservations.departure,
        coalesce(charges.charged_local, 0) - coalesce(payments.paid_local, 0) as balance_local
    from {{ ref('fct_reservations') }} as reservations
    left join {{ ref('int_reservation_charges') }} as charges on charges.reservation_id = reservations.reservation_id
    left join {{ ref('int_reservation_payments') }} as payments on payments.reservation_id = reservations.reservation_id
    where reservations.status = 'checked_out'
)

select * from balances where abs(balance_local) >= 0.005
