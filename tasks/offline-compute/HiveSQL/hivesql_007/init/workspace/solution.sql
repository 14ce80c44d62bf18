SET hive.exec.dynamic.partition.mode=nonstrict;

WITH hourly AS (
  SELECT h.service, h.hour_start, sum(responses) AS requests, sum(if(status LIKE '5%', responses, 0)) AS errors
  FROM (
    SELECT service, hour_start, status, responses
    FROM dwd.service_status_1h
    LATERAL VIEW explode(status_counts) c AS status, responses
  ) h
  LEFT JOIN dim.maintenance_window m ON m.service = h.service AND h.hour_start BETWEEN m.starts_at AND m.ends_at
  WHERE m.service IS NULL AND substr(h.hour_start, 1, 10) BETWEEN '${start_date}' AND '${end_date}'
  GROUP BY h.service, h.hour_start
), daily AS (
  SELECT service, substr(hour_start, 1, 10) AS dt, sum(requests) AS requests, sum(errors) AS errors,
         avg(errors / requests) AS error_rate
  FROM hourly
  GROUP BY service, substr(hour_start, 1, 10)
)
INSERT OVERWRITE TABLE dws.error_budget_3d PARTITION (dt)
SELECT d.service, sum(requests) OVER w, sum(errors) OVER w,
       round(avg(error_rate) OVER w / (1 - s.objective_pct / 100), 3), d.dt
FROM daily d
JOIN dim.service_slo s ON s.service = d.service
WINDOW w AS (PARTITION BY d.service ORDER BY d.dt ROWS BETWEEN 2 PRECEDING AND CURRENT ROW);
