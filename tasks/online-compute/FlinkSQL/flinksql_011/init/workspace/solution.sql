INSERT INTO dws_cluster_cpu_5min
SELECT m.window_start, h.cluster_name, COUNT(*),
       CAST(ROUND(SUM(m.pct * h.cores) / 100, 2) AS DECIMAL(10, 2)),
       CAST(ROUND(AVG(m.pct), 2) AS DECIMAL(5, 2))
FROM (
  SELECT window_start, host_id, AVG(cpu_value) AS pct
  FROM TABLE(TUMBLE(TABLE ods_host_cpu, DESCRIPTOR(sample_time), INTERVAL '5' MINUTE))
  WHERE cpu_value >= 0
  GROUP BY window_start, window_end, host_id
) m
JOIN dim_host h ON h.host_id = m.host_id AND h.is_current
GROUP BY m.window_start, h.cluster_name;
