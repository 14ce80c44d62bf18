-- 同一份数据，换成本作业需要的水位线。
CREATE TEMPORARY TABLE patient_cpu (
  WATERMARK FOR sample_time AS sample_time - INTERVAL '3' MINUTE
) LIKE ods_host_cpu (EXCLUDING WATERMARKS);

CREATE TEMPORARY VIEW samples AS
SELECT window_start, host_id, MAX(CASE cpu_unit WHEN 'ratio' THEN cpu_value ELSE cpu_value / 100 END) AS busy
FROM TABLE(TUMBLE(TABLE patient_cpu, DESCRIPTOR(sample_time), INTERVAL '5' MINUTE))
WHERE cpu_value >= 0
GROUP BY window_start, window_end, host_id, sample_time;

INSERT INTO dws_cluster_cpu_5min
SELECT m.window_start, h.cluster_name, COUNT(*),
       CAST(ROUND(SUM(m.busy * h.cores), 2) AS DECIMAL(10, 2)),
       CAST(ROUND(100 * SUM(m.busy * h.cores) / SUM(h.cores), 2) AS DECIMAL(5, 2))
FROM (SELECT window_start, host_id, AVG(busy) AS busy FROM samples GROUP BY window_start, host_id) m
JOIN dim_host h ON h.host_id = m.host_id AND h.is_current
GROUP BY m.window_start, h.cluster_name;
