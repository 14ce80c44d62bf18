WITH readings AS (
  FROM (SELECT *, max(poll_time) OVER (ORDER BY seq) AS newest FROM ods_port_counter)
  SEMI JOIN (FROM dim_port WHERE port_usage = '专线') USING (device_name, port_name)
  WHERE out_octets IS NOT NULL AND poll_time > newest - INTERVAL 90 SECOND
), spans AS (
  SELECT b.device_name, b.port_name, b.poll_time, date_diff('second', a.poll_time, b.poll_time) AS seconds,
         b.uptime_sec < a.uptime_sec AS rebooted,
         CASE WHEN b.uptime_sec < a.uptime_sec THEN b.out_octets
              ELSE b.out_octets - a.out_octets + (b.out_octets < a.out_octets)::BIGINT * 4294967296 END AS sent
  FROM readings b ASOF JOIN readings a
    ON a.device_name = b.device_name AND a.port_name = b.port_name AND b.poll_time > a.poll_time
)
SELECT time_bucket(INTERVAL 15 MINUTE, poll_time) AS window_start, device_name, port_name, sum(sent)::BIGINT AS out_bytes,
       count(*) FILTER (rebooted) AS reboots, round(max(sent / seconds) / 125000, 2) AS peak_mbps
FROM spans
WHERE seconds <= 600
GROUP BY 1, 2, 3
