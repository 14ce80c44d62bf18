CREATE OR REPLACE TABLE fct_reservations AS
WITH charge AS (
    SELECT reservation_id, charge_code, currency, amount_minor / if(currency = 'ISK', 1, 100) AS amount,
        (posted_at + to_hours(utc_offset_hours - audit_hour))::DATE AS day
    FROM (FROM pms.folio_postings QUALIFY row_number() OVER (PARTITION BY posting_id ORDER BY revision DESC) = 1)
    JOIN pms.properties USING (property_id)
    WHERE NOT is_void
), revenue AS (
    SELECT reservation_id,
        sum(amount * coalesce(eur_per_unit, 1)) FILTER (charge_code IN ('ROOM', 'UPGRADE', 'REBATE')) AS room,
        sum(amount * coalesce(eur_per_unit, 1)) AS total
    FROM charge ASOF LEFT JOIN finance.fx_rates AS fx ON fx.currency = charge.currency AND charge.day >= fx.rate_date
    GROUP BY ALL
)
SELECT reservation_id, guest_id, property_id, channel_code, lower(status) AS status,
    (booked_at + to_hours(utc_offset_hours))::DATE AS booked_on, arrival, departure,
    coalesce(room, 0) AS room_revenue_eur, coalesce(total, 0) AS total_revenue_eur
FROM (FROM pms.reservation_events QUALIFY row_number() OVER (PARTITION BY reservation_id ORDER BY version DESC) = 1)
JOIN pms.properties USING (property_id)
LEFT JOIN revenue USING (reservation_id)
WHERE op <> 'D' AND NOT is_training;

CREATE OR REPLACE TABLE mart_channel_commission AS
SELECT r.property_id, r.channel_code, count(*) AS stays, round(sum(room_revenue_eur), 2) AS room_revenue_eur,
    round(sum(room_revenue_eur * coalesce(own.commission_pct, shared.commission_pct) / 100), 2) AS commission_eur
FROM fct_reservations AS r
LEFT JOIN finance.channel_contracts AS own
    ON own.channel_code = r.channel_code AND own.property_id = r.property_id
    AND booked_on BETWEEN own.valid_from AND coalesce(own.valid_to, DATE '9999-12-31')
LEFT JOIN finance.channel_contracts AS shared
    ON shared.channel_code = r.channel_code AND shared.property_id IS NULL
    AND booked_on BETWEEN shared.valid_from AND coalesce(shared.valid_to, DATE '9999-12-31')
WHERE status = 'checked_out' AND strftime(departure, '%Y-%m') = '${month}'
    AND coalesce(own.commission_pct, shared.commission_pct) IS NOT NULL
GROUP BY ALL;
