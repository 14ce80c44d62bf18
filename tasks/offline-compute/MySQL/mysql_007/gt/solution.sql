SET @midnight = TIMESTAMP '${run_date} 00:00:00';

-- Agent 3.0 reports milliseconds in every region, and logs as timeouts what 2.8 called agent errors.
CREATE TEMPORARY TABLE down AS
WITH RECURSIVE ages AS (SELECT 0 AS n UNION ALL SELECT n + 1 FROM ages WHERE n < 9),
probe AS (
    SELECT service, region, probed_at - INTERVAL clock_offset_min MINUTE AS taken,
        meaning = 'failure' OR COALESCE(latency > slow_ms * IF(latency_unit = 'us' AND agent <> '3.0', 1000, 1), FALSE) AS failed
    FROM mon_probe JOIN mon_region USING (region) JOIN mon_result USING (result) JOIN mon_service USING (service)
    WHERE votes = 1 AND meaning <> 'inconclusive'
        AND COALESCE(detail, '') NOT IN ('worker queue: deadline exceeded', 'no free local socket')
), views AS (
    SELECT service, m, failed, ROW_NUMBER() OVER (PARTITION BY service, region, m ORDER BY taken DESC) AS newest
    FROM (SELECT probe.*, CEIL(TIMESTAMPDIFF(SECOND, @midnight, taken) / 60) + n AS m FROM probe CROSS JOIN ages) p
    WHERE m BETWEEN 0 AND 1439
)
SELECT service, CAST(@midnight + INTERVAL m MINUTE AS DATETIME) AS down_at FROM views WHERE newest = 1
GROUP BY service, m HAVING SUM(failed) >= 2 AND 2 * SUM(failed) > COUNT(*);

-- Recorded outages and the minutes not yet recorded are pieces of the same islands.
CREATE TEMPORARY TABLE merged AS
WITH RECURSIVE stack AS (
    SELECT service, service AS layer, CAST(@midnight AS DATETIME) AS since, CAST(@midnight + INTERVAL 1 DAY AS DATETIME) AS until
    FROM mon_service
    UNION
    SELECT k.service, p.runs_on, GREATEST(k.since, p.valid_from), LEAST(k.until, COALESCE(p.valid_to, k.until))
    FROM stack k JOIN mon_placement p ON p.service = k.layer WHERE k.since < k.until
), excused AS (
    SELECT k.service, GREATEST(starts_at, since) AS starts_at, LEAST(ends_at, until) AS ends_at
    FROM stack k JOIN chg_window w ON w.service = k.layer
    WHERE state = 'approved' AND revision = (SELECT MAX(revision) FROM chg_window x WHERE x.change_id = w.change_id)
), pieces AS (
    SELECT * FROM mon_outage WHERE ended_at > @midnight - INTERVAL 15 MINUTE
    UNION ALL
    SELECT service, down_at, down_at + INTERVAL 1 MINUTE, 1,
        NOT EXISTS (SELECT 1 FROM excused e WHERE e.service = d.service AND down_at >= starts_at AND down_at < ends_at)
    FROM down d
    WHERE NOT EXISTS (SELECT 1 FROM mon_outage o WHERE o.service = d.service AND o.ended_at > d.down_at)
), marked AS (
    SELECT *, COALESCE(started_at >= LAG(ended_at) OVER (PARTITION BY service ORDER BY started_at) + INTERVAL 15 MINUTE, 1) AS opens
    FROM pieces
)
SELECT service, MIN(started_at) AS first_down, MAX(ended_at) AS last_end, SUM(down_minutes) AS total, SUM(billable_minutes) AS billable
FROM (SELECT *, SUM(opens) OVER (PARTITION BY service ORDER BY started_at) AS island FROM marked) numbered
GROUP BY service, island;

INSERT INTO mon_outage SELECT * FROM merged
ON DUPLICATE KEY UPDATE ended_at = last_end, down_minutes = total, billable_minutes = billable;
