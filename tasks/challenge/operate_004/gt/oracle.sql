WITH latest AS (
    FROM ods.readings__ever QUALIFY row_number() OVER (PARTITION BY meter_id, read_on ORDER BY revision DESC) = 1),
spans AS (
    SELECT category, read_on, lead(read_on) OVER later - read_on AS length, lead(dial) OVER later - dial AS used
    FROM latest WHERE status = '正常' WINDOW later AS (PARTITION BY meter_id ORDER BY read_on)),
days AS (
    SELECT *, unnest(range(length)) AS n
    FROM (SELECT *, count(*) AS meters FROM spans WHERE length IS NOT NULL GROUP BY ALL))
SELECT date_trunc('month', read_on + n::INT)::DATE AS month, category,
       sum(meters * (used * (n + 1) // length - used * n // length))::BIGINT AS tonnes, sum(meters)::BIGINT AS meter_days
FROM days GROUP BY ALL
