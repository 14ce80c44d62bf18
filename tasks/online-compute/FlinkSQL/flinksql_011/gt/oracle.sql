WITH samples AS (
  SELECT DISTINCT host_id, sample_time, window_start, cpu_value / CASE cpu_unit WHEN 'percent' THEN 100 ELSE 1 END AS busy
  FROM (
    SELECT *, time_bucket(INTERVAL 5 MINUTE, sample_time) AS window_start, max(sample_time) OVER (ORDER BY seq) AS newest
    FROM ods_host_cpu
  )
  WHERE cpu_value >= 0 AND newest < window_start + INTERVAL 8 MINUTE
), hosts AS (
  SELECT window_start, cluster_name, host_id, cores, avg(busy) * cores AS used
  FROM samples JOIN dim_host USING (host_id)
  WHERE is_current
  GROUP BY window_start, cluster_name, host_id, cores
)
SELECT window_start, cluster_name, count(*) AS hosts, round(sum(used), 2) AS used_cores,
       round(100 * sum(used) / sum(cores), 2) AS cpu_pct
FROM hosts
GROUP BY 1, 2
