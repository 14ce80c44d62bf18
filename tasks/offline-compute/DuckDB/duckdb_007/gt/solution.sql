DELETE FROM shipment_release;

INSERT INTO shipment_release
WITH error_code AS (
    SELECT DISTINCT model, reading FROM qa_calibration JOIN dim_logger USING (logger_id) WHERE bath_celsius IS NULL
),
unit AS (
    SELECT logger_id, max(reading - bath_celsius) > 20 AS fahrenheit FROM qa_calibration GROUP BY logger_id
),
span AS (
    SELECT shipment_id, attached_at, read_at, round(if(fahrenheit, (reading - 32) / 1.8, reading), 4) AS celsius,
        least(30, date_diff('minute', read_at, lead(read_at, 1, detached_at) OVER stint)) AS minutes
    FROM ods_reading JOIN dim_logger USING (logger_id) JOIN unit USING (logger_id) JOIN ods_logger_stint USING (logger_id)
    ANTI JOIN error_code USING (model, reading)
    WHERE read_at >= attached_at AND read_at < detached_at
    WINDOW stint AS (PARTITION BY logger_id, attached_at ORDER BY read_at)
),
cargo AS (
    SELECT shipment_id, minute, arg_max(celsius, attached_at) AS celsius
    FROM span, unnest(range(read_at, read_at + to_minutes(minutes), INTERVAL 1 MINUTE)) AS covered(minute)
    GROUP BY ALL
),
journey AS (
    SELECT shipment_id, date_diff('minute', min(attached_at), max(detached_at)) AS travelled FROM ods_logger_stint GROUP BY ALL
)
SELECT
    shipment_id,
    travelled - count(celsius) AS blind,
    count(*) FILTER (celsius NOT BETWEEN 2 AND 8) AS outside,
    round(10000 / -ln(avg(exp(-10000 / (celsius + 273.15)))) - 273.15, 2),
    CASE WHEN min(celsius) <= 0 OR outside > 120 THEN '拒收' WHEN blind > 60 THEN '待查' ELSE '放行' END
FROM journey LEFT JOIN cargo USING (shipment_id)
GROUP BY shipment_id, travelled;
