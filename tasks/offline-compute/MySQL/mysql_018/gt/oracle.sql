SELECT * FROM perf_digest_daily WHERE stat_date <> DATE '${stat_date}'
UNION ALL
SELECT hour_start::DATE, cluster, digest, sum(calls)::INT, (sum(total_us) / sum(calls) / 1000)::DECIMAL(12, 2), count(DISTINCT host)
FROM perf_sample JOIN perf_host USING (host)
WHERE sample_id IN (SELECT max(sample_id) FROM perf_sample GROUP BY host, digest, hour_start)
    AND env = 'prod' AND calls > 0 AND hour_start::DATE = DATE '${stat_date}'
GROUP BY 1, 2, 3
