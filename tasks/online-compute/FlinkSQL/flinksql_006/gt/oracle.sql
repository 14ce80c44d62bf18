WITH kept AS (
  SELECT *, CASE WHEN account_id <> '' THEN account_id ELSE device_id END AS visitor
  FROM (SELECT *, max(event_time) OVER (ORDER BY seq) AS newest FROM app_events)
  WHERE event_time >= newest - INTERVAL 5 MINUTE AND event_name NOT IN ('heartbeat', 'push_received')
), marked AS (
  SELECT *, coalesce(event_time > lag(event_time) OVER (PARTITION BY visitor ORDER BY event_time, seq) + INTERVAL 15 MINUTE, true) AS opens
  FROM kept
  WHERE visitor NOT IN (SELECT device_id FROM qa_devices)
), numbered AS (
  SELECT *, sum(opens::INT) OVER (PARTITION BY visitor ORDER BY event_time, seq) AS session_no FROM marked
)
SELECT visitor, min(event_time) AS session_start, max(event_time) AS session_last, count(*) AS interactions,
       count(DISTINCT properties ->> '$.article.id') FILTER (event_name = 'article_view') AS articles_read,
       max(event_time) < min(event_time) + INTERVAL 10 SECOND AS is_bounce
FROM numbered
GROUP BY visitor, session_no
