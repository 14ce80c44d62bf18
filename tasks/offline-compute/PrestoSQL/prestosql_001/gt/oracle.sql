WITH probe AS (
  SELECT service, unnest(rtts) / CASE unit WHEN 'us' THEN 1000 ELSE 1 END AS ms
  FROM (SELECT DISTINCT ON (batch_id) * FROM ods.probe_batch) JOIN dim.endpoint USING (endpoint_id)
  WHERE NOT is_canary
), ranked AS (
  SELECT *, count(ms) OVER (PARTITION BY service ORDER BY ms) AS upto, count(ms) OVER (PARTITION BY service) AS n
  FROM probe
)
SELECT service, count(*) AS probe_cnt, count(*) - count(ms) AS timeout_cnt,
  min(ms) FILTER (100 * upto >= 50 * n) AS p50_ms,
  min(ms) FILTER (100 * upto >= 95 * n) AS p95_ms,
  min(ms) FILTER (100 * upto >= 99 * n) AS p99_ms
FROM ranked GROUP BY service
