MERGE INTO dw.meter_usage_daily AS t
USING (
    SELECT
        meter_id, usage_date, revision, status, load_date,
        quantity * CASE unit WHEN 'Wh' THEN 0.001 WHEN 'MWh' THEN 1000 ELSE 1 END AS kwh
    FROM stg.meter_report
    JOIN dw.dim_meter USING (meter_id)
    WHERE load_date = DATE '${load_date}'
    QUALIFY row_number() OVER (PARTITION BY meter_id, usage_date ORDER BY revision DESC) = 1
) AS s
ON t.meter_id = s.meter_id AND t.usage_date = s.usage_date
WHEN MATCHED AND s.revision > t.revision AND s.status = 'WITHDRAWN' THEN DELETE
WHEN MATCHED AND s.revision > t.revision THEN UPDATE SET revision = s.revision, kwh = s.kwh, loaded_on = s.load_date
WHEN NOT MATCHED AND s.status <> 'WITHDRAWN' THEN INSERT VALUES (s.meter_id, s.usage_date, s.revision, s.kwh, s.load_date);
