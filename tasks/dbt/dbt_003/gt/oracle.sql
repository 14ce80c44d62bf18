WITH posting AS (
    SELECT posting_id, revision, reservation_id, property_id, charge_code,
        (posted_at + to_hours(utc_offset_hours - audit_hour))::DATE AS business_date, is_void, currency,
        if(is_void, 0, amount_minor / if(currency = 'ISK', 1, 100)) AS amount_local
    FROM pms.folio_postings__ever JOIN pms.properties USING (property_id)
    WHERE NOT is_training
    QUALIFY row_number() OVER (PARTITION BY posting_id ORDER BY revision DESC) = 1
)
SELECT posting.*, amount_local * coalesce(eur_per_unit, 1) AS amount_eur
FROM posting
ASOF LEFT JOIN finance.fx_rates AS fx ON fx.currency = posting.currency AND business_date >= rate_date
