START TRANSACTION;
DELETE FROM perf_digest_daily WHERE stat_date = '${stat_date}';
INSERT INTO perf_digest_daily
SELECT DATE(hour_start), cluster, digest, SUM(calls), ROUND(SUM(total_us) / SUM(calls) / 1000, 2), COUNT(DISTINCT host)
FROM (
    SELECT *, ROW_NUMBER() OVER (PARTITION BY host, digest, hour_start ORDER BY sample_id DESC) AS n
    FROM perf_sample WHERE DATE(hour_start) = '${stat_date}'
) s JOIN perf_host USING (host)
WHERE n = 1 AND env = 'prod' AND calls > 0
GROUP BY DATE(hour_start), cluster, digest;
COMMIT;
