SET hive.exec.dynamic.partition.mode=nonstrict;

WITH counted AS (
  SELECT h.*
  FROM dwd.service_status_1h h
  LEFT JOIN dim.maintenance_window m
    ON m.service = h.service AND h.hour_start >= m.starts_at AND h.hour_start < m.ends_at
  WHERE m.service IS NULL
), spread AS (
  -- An hour counts towards the partition of its own day, and those of the next two.
  SELECT service, status, responses, cast(date_add(to_date(hour_start), shift) AS STRING) AS dt
  FROM counted
  LATERAL VIEW explode(status_counts) c AS status, responses
  LATERAL VIEW explode(array(0, 1, 2)) w AS shift
  WHERE status <> '429'
)
INSERT OVERWRITE TABLE dws.error_budget_3d PARTITION (dt)
SELECT r.service, sum(r.responses), sum(if(r.status LIKE '5%', r.responses, 0)),
       round(sum(if(r.status LIKE '5%', r.responses, 0)) / sum(r.responses) / (1 - s.objective_pct / 100), 3),
       r.dt
FROM spread r
JOIN dim.service_slo s ON s.service = r.service
JOIN (SELECT max(dt) AS newest FROM dws.error_budget_3d) p ON r.dt <= p.newest
WHERE r.dt >= '${start_date}' AND datediff(r.dt, '${end_date}') <= 2
GROUP BY r.service, s.objective_pct, r.dt;
