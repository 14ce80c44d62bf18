CREATE TEMPORARY VIEW failures AS
SELECT source_ip, LOWER(TRIM(user_name)) AS account, event_time
FROM auth_attempts
WHERE outcome IN ('BAD_PASSWORD', 'NO_SUCH_USER');

INSERT INTO spray_alerts
SELECT *
FROM (
  SELECT window_end, source_ip, COUNT(*) AS failed_attempts, COUNT(DISTINCT account) AS accounts
  FROM TABLE(HOP(TABLE failures, DESCRIPTOR(event_time), INTERVAL '2' MINUTE, INTERVAL '10' MINUTE))
  GROUP BY window_start, window_end, source_ip
) w
WHERE accounts >= 6
  AND NOT EXISTS (SELECT 1 FROM trusted_scanners t WHERE t.source_ip = w.source_ip AND t.is_active);
