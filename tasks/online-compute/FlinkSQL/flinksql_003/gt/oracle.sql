WITH placed AS (
  SELECT *, time_bucket(INTERVAL 2 MINUTE, event_time) + to_minutes(2 * step) AS window_end
  FROM (SELECT *, max(event_time) OVER (ORDER BY seq) AS newest FROM auth_attempts), range(1, 6) AS steps(step)
)
SELECT window_end, source_ip, count(*) AS failed_attempts, count(DISTINCT lower(trim(user_name))) AS accounts
FROM placed ANTI JOIN (FROM trusted_scanners WHERE is_active) USING (source_ip)
WHERE outcome IN ('BAD_PASSWORD', 'NO_SUCH_USER') AND newest < window_end + INTERVAL 30 SECOND
GROUP BY ALL
HAVING accounts >= 6
