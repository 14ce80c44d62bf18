-- Batch numbers start again with each upgrade, and the 2.8 builds leave throttled requests out of the failures.
CREATE TEMPORARY VIEW records AS
SELECT seq, service, event_time, CONCAT_WS('/', balancer, build, CAST(batch_no AS STRING)) AS batch_id,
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

EXECUTE STATEMENT SET
BEGIN
  -- Thresholds are compared by multiplying, so that no quotient is rounded first.
  INSERT INTO burn_alerts
  SELECT window_end, service,
         CASE WHEN short_total >= 200 AND 100 * short_bad >= 6 * budget_pct * short_total
                   AND 100 * long_bad >= 6 * budget_pct * long_total THEN 'page' ELSE 'ticket' END,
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
