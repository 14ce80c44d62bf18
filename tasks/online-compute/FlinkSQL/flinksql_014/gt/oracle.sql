CREATE TEMP TABLE records AS
SELECT * REPLACE (failures + if(build IN ('2.8.0', '2.8.1'), throttled, 0) AS failures),
       time_bucket(INTERVAL 5 MINUTE, event_time) AS slice, max(event_time) OVER (ORDER BY seq) AS newest,
       seq > min(seq) OVER (PARTITION BY balancer, batch_no, service, event_time) AS again,
       EXISTS (
         FROM maintenances m
         WHERE approval = 'approved' AND m.service IN (b.service, '*')
           AND event_time >= starts_at AND event_time < coalesce(ends_at, 'infinity')
       ) AS excused
FROM sli_batches b;

CREATE OR REPLACE TABLE batch_audit AS
SELECT service, count(*) AS received, count(*) FILTER (class = 1) AS redelivered, count(*) FILTER (class = 2) AS in_maintenance,
       count(*) FILTER (class = 3) AS on_time, count(*) FILTER (class = 4) AS partly_late, count(*) FILTER (class = 5) AS lost
FROM (
  SELECT service, CASE WHEN again THEN 1 WHEN excused THEN 2 WHEN newest < slice + INTERVAL 6 MINUTE THEN 3
                       WHEN newest < slice + INTERVAL 31 MINUTE THEN 4 ELSE 5 END AS class
  FROM records
)
GROUP BY service;

CREATE OR REPLACE TABLE burn_alerts AS
WITH RECURSIVE sums AS (
  SELECT slice + to_minutes(5 * step) AS evaluated_at, service,
         ((100 - coalesce(any_value(target_pct), ${default_target})) * 1000)::BIGINT AS budget,
         sum(failures - coalesce(throttled, 0)) * 100000 AS long_bad, sum(requests - coalesce(throttled, 0)) AS long_all,
         sum(failures - coalesce(throttled, 0)) FILTER (step = 1) * 100000 AS short_bad,
         sum(requests - coalesce(throttled, 0)) FILTER (step = 1) AS short_all
  FROM records LEFT JOIN slo_targets USING (service), range(1, 7) AS steps(step)
  WHERE NOT again AND NOT excused AND newest < slice + to_minutes(5 * step + 1)
  GROUP BY 1, 2
), urgent AS (
  FROM sums WHERE short_all >= 200 AND short_bad >= 6 * budget * short_all AND long_bad >= 6 * budget * long_all
), pages AS (
  SELECT service, min(evaluated_at) AS paged_at FROM urgent GROUP BY service
  UNION ALL
  SELECT service, min(evaluated_at) FROM pages JOIN urgent USING (service)
  WHERE evaluated_at >= paged_at + INTERVAL 15 MINUTE GROUP BY service
)
SELECT evaluated_at, service,
       if(EXISTS (FROM pages p WHERE p.service = sums.service AND paged_at = evaluated_at), 'page', 'ticket') AS severity,
       round(short_bad / (budget * short_all), 2) AS short_burn, round(long_bad / (budget * long_all), 2) AS long_burn
FROM sums
WHERE long_bad >= 3 * budget * long_all AND (short_all IS NULL OR short_bad >= budget * short_all);
