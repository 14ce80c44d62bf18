DELETE FROM depot_delivery_daily;

INSERT INTO depot_delivery_daily
WITH delivery AS (
    SELECT parcel_id, min(scanned_at) AS delivered_at
    FROM ods_parcel_scan
    WHERE scan_type = 'DELIVERED' AND voided_at IS NULL
    GROUP BY parcel_id
)
SELECT
    depot_id,
    depot_name,
    count(*) AS delivered,
    count(*) FILTER (promised_at IS NULL OR delivered_at <= promised_at) AS on_time,
    sum(fee_cents) * 0.01 AS fee_total
FROM delivery
JOIN ods_parcel USING (parcel_id)
JOIN dim_depot USING (depot_id)
WHERE CAST(delivered_at AS DATE) = DATE '${bizdate}'
GROUP BY depot_id, depot_name;
