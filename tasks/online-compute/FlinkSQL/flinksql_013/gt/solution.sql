-- 无界的 OVER 窗口自己会丢弃不晚于水位线的记录。
CREATE TEMPORARY VIEW paired AS
SELECT device_name, port_name, poll_time, out_octets, uptime_sec,
       LAG(out_octets) OVER w AS last_octets,
       LAG(uptime_sec) OVER w AS last_uptime,
       LAG(CAST(poll_time AS TIMESTAMP(3))) OVER w AS last_time
FROM ods_port_counter
WHERE out_octets IS NOT NULL
WINDOW w AS (PARTITION BY device_name, port_name ORDER BY poll_time);

CREATE TEMPORARY VIEW spans AS
SELECT device_name, port_name, poll_time,
       TIMESTAMPDIFF(SECOND, last_time, CAST(poll_time AS TIMESTAMP(3))) AS span_sec,
       uptime_sec < last_uptime AS rebooted,
       CASE WHEN uptime_sec < last_uptime THEN out_octets
            WHEN out_octets < last_octets THEN out_octets - last_octets + 4294967296
            ELSE out_octets - last_octets END AS sent
FROM paired
WHERE last_octets IS NOT NULL;

INSERT INTO dws_port_traffic_15min
SELECT t.*
FROM (
  SELECT window_start, device_name, port_name, SUM(sent), COUNT(*) FILTER (WHERE rebooted),
         CAST(ROUND(MAX(CAST(sent AS DOUBLE) * 8 / span_sec) / 1000000, 2) AS DECIMAL(10, 2))
  FROM TABLE(TUMBLE(TABLE spans, DESCRIPTOR(poll_time), INTERVAL '15' MINUTE))
  WHERE span_sec <= 600
  GROUP BY window_start, window_end, device_name, port_name
) t
JOIN dim_port p ON p.device_name = t.device_name AND p.port_name = t.port_name
WHERE p.port_usage = '专线';
