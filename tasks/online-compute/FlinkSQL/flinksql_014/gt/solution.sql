-- Batch numbers start again whenever a balancer does, and the 2.8 builds leave throttled requests out of the failures.
CREATE TEMPORARY VIEW records AS
SELECT seq, service, event_time,
       CONCAT_WS('/', balancer, CAST(batch_no AS STRING), service, CAST(event_time AS STRING)) AS batch_id,
       requests - COALESCE(throttled, 0) AS served,
       CASE WHEN build LIKE '2.8.%' THEN failures ELSE failures - COALESCE(throttled, 0) END AS failed
FROM sli_batches;

-- One row for each batch and each evaluation that saw it: the window drops what is late, and the grouping drops repeats.
CREATE TEMPORARY VIEW seen AS
SELECT window_end, batch_id, service, CAST(event_time AS TIMESTAMP(3)) AS batch_time,
       MAX(served) AS total, MAX(failed) AS bad
FROM TABLE(HOP(TABLE records, DESCRIPTOR(event_time), INTERVAL '5' MINUTE, INTERVAL '30' MINUTE))
GROUP BY window_start, window_end, batch_id, service, event_time;

CREATE TEMPORARY VIEW batches AS
SELECT b.batch_id, b.service, COUNT(DISTINCT b.seq) AS copies, COUNT(m.change_id) > 0 AS excused
FROM (SELECT seq, batch_id, service, CAST(event_time AS TIMESTAMP(3)) AS batch_time FROM records) b
LEFT JOIN (SELECT * FROM maintenances WHERE approval = 'approved') m
  ON (m.service = b.service OR m.service = '*')
 AND b.batch_time >= m.starts_at AND (m.ends_at IS NULL OR b.batch_time < m.ends_at)
GROUP BY b.batch_id, b.service;

CREATE TEMPORARY VIEW evaluations AS
SELECT e.*, CAST(100 - COALESCE(t.target_pct, ${default_target}) AS DECIMAL(6, 3)) AS budget_pct
FROM (
  SELECT s.window_end, s.service, SUM(s.bad) AS long_bad, NULLIF(SUM(s.total), 0) AS long_total,
         SUM(s.bad) FILTER (WHERE s.batch_time >= s.window_end - INTERVAL '5' MINUTE) AS short_bad,
         NULLIF(SUM(s.total) FILTER (WHERE s.batch_time >= s.window_end - INTERVAL '5' MINUTE), 0) AS short_total
  FROM seen s
  JOIN batches b ON b.batch_id = s.batch_id
  WHERE NOT b.excused
  GROUP BY s.window_end, s.service
) e
LEFT JOIN slo_targets t ON t.service = e.service;

-- The evaluations are stored once they are final, so that a second job can read them in time order.
CREATE TEMPORARY TABLE alerting (
  evaluated_at TIMESTAMP(3), service STRING, urgent BOOLEAN, short_burn DECIMAL(10, 2), long_burn DECIMAL(10, 2),
  WATERMARK FOR evaluated_at AS evaluated_at - INTERVAL '30' DAY
) WITH ('connector' = 'filesystem', 'path' = 'alerting', 'format' = 'debezium-json');

EXECUTE STATEMENT SET
BEGIN
  -- Thresholds are compared by multiplying, so that no quotient is rounded first.
  INSERT INTO alerting
  SELECT window_end, service,
         short_total >= 200 AND 100 * short_bad >= 6 * budget_pct * short_total AND 100 * long_bad >= 6 * budget_pct * long_total,
         CAST(ROUND(100e0 * short_bad / short_total / budget_pct, 2) AS DECIMAL(10, 2)),
         CAST(ROUND(100e0 * long_bad / long_total / budget_pct, 2) AS DECIMAL(10, 2))
  FROM evaluations
  WHERE 100 * long_bad >= 3 * budget_pct * long_total
    AND (short_total IS NULL OR 100 * short_bad >= budget_pct * short_total);

  INSERT INTO batch_audit
  SELECT b.service, SUM(b.copies), SUM(b.copies - 1),
         COUNT(*) FILTER (WHERE b.excused),
         COUNT(*) FILTER (WHERE NOT b.excused AND w.evaluations = 6),
         COUNT(*) FILTER (WHERE NOT b.excused AND w.evaluations < 6),
         COUNT(*) FILTER (WHERE NOT b.excused AND w.evaluations IS NULL)
  FROM batches b
  LEFT JOIN (SELECT batch_id, COUNT(*) AS evaluations FROM seen GROUP BY batch_id) w ON w.batch_id = b.batch_id
  GROUP BY b.service;
END;

CREATE TEMPORARY VIEW urgent_alerts AS SELECT service, evaluated_at FROM alerting WHERE urgent;

-- A service's first urgent evaluation pages. Each match then leads from one page to the next.
CREATE TEMPORARY VIEW pages AS
SELECT service, MIN(CAST(evaluated_at AS TIMESTAMP(3))) AS paged_at FROM urgent_alerts GROUP BY service
UNION ALL
SELECT service, paged_at
FROM urgent_alerts MATCH_RECOGNIZE (
  PARTITION BY service ORDER BY evaluated_at
  MEASURES CAST(again.evaluated_at AS TIMESTAMP(3)) AS paged_at
  AFTER MATCH SKIP TO LAST again
  PATTERN (paged quiet* again)
  DEFINE quiet AS quiet.evaluated_at < paged.evaluated_at + INTERVAL '15' MINUTE,
         again AS again.evaluated_at >= paged.evaluated_at + INTERVAL '15' MINUTE
);

INSERT INTO burn_alerts
SELECT a.evaluated_at, a.service, CASE WHEN p.paged_at IS NULL THEN 'ticket' ELSE 'page' END, a.short_burn, a.long_burn
FROM (SELECT CAST(evaluated_at AS TIMESTAMP(3)) AS evaluated_at, service, short_burn, long_burn FROM alerting) a
LEFT JOIN pages p ON p.service = a.service AND p.paged_at = a.evaluated_at;
