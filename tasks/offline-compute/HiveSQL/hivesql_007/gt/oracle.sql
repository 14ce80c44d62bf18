WITH stale AS (
  SELECT DISTINCT dt FROM dws.error_budget_3d WHERE dt >= '${start_date}' AND dt::DATE - 2 <= DATE '${end_date}'
), responses AS (
  SELECT service, hour_start::DATE AS d, unnest(map_keys(status_counts)) AS code, unnest(map_values(status_counts)) AS n
  FROM dwd.service_status_1h h
  WHERE NOT EXISTS (FROM dim.maintenance_window m WHERE m.service = h.service AND hour_start >= starts_at AND hour_start < ends_at)
)
SELECT * FROM dws.error_budget_3d WHERE dt NOT IN (FROM stale)
UNION ALL
SELECT service, sum(n)::BIGINT, sum(if(code[1] = '5', n, 0))::BIGINT,
       round(sum(if(code[1] = '5', n, 0)) * 100 / sum(n) / (100 - objective_pct), 3), dt
FROM responses JOIN dim.service_slo USING (service) JOIN stale ON dt::DATE - d BETWEEN 0 AND 2
WHERE code <> '429'
GROUP BY service, objective_pct, dt
