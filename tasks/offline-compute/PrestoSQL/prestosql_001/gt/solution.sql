INSERT INTO ads.service_latency
WITH batch AS (
  SELECT *, row_number() OVER (PARTITION BY batch_id ORDER BY uploaded_at) AS copy FROM ods.probe_batch
), service AS (
  SELECT e.service, count(*) AS probes, count(rtt) AS n,
    array_sort(array_agg(rtt / IF(b.unit = 'us', 1e3, 1e0))) AS times  -- nulls sort last
  FROM batch b
  JOIN dim.endpoint e ON e.endpoint_id = b.endpoint_id
  CROSS JOIN UNNEST(b.rtts) AS p (rtt)
  WHERE b.copy = 1 AND NOT e.is_canary
  GROUP BY 1
)
SELECT service, probes, probes - n, p[1], p[2], p[3]
FROM (SELECT *, transform(ARRAY[50, 95, 99], q -> times[greatest(1, (q * n + 99) / 100)]) AS p FROM service);
