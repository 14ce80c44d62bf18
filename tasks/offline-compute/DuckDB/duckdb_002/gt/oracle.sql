-- The history and the load compete for each meter and day; the history wins a tie.
SELECT meter_id, usage_date, revision, CAST(kwh AS DECIMAL(14, 3)) AS kwh, loaded_on
FROM (
    SELECT *, 'KEPT' AS status FROM dw.meter_usage_daily
    UNION ALL
    SELECT meter_id, usage_date, revision, quantity * factor, load_date, status
    FROM stg.meter_report
    JOIN dw.dim_meter USING (meter_id)
    JOIN (VALUES ('Wh', 0.001), ('kWh', 1), ('MWh', 1000)) AS units (unit, factor) USING (unit)
    WHERE load_date = '${load_date}'
)
QUALIFY row_number() OVER (PARTITION BY meter_id, usage_date ORDER BY revision DESC, status = 'KEPT' DESC) = 1
    AND status <> 'WITHDRAWN'
