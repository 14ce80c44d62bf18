-- A session window would accept a late row whose session is still open, so lateness is tested here.
CREATE TEMPORARY VIEW interactions AS
SELECT COALESCE(NULLIF(account_id, ''), device_id) AS visitor,
       CASE WHEN event_name = 'article_view' THEN JSON_VALUE(properties, '$.article.id') END AS article_id,
       event_time
FROM app_events
WHERE event_name NOT IN ('heartbeat', 'push_received')
  AND (CURRENT_WATERMARK(event_time) IS NULL OR event_time >= CURRENT_WATERMARK(event_time));

CREATE TEMPORARY VIEW sessions AS
SELECT visitor, window_start AS session_start, window_end - INTERVAL '15' MINUTE AS session_last,
       COUNT(*) AS interactions, COUNT(DISTINCT article_id) AS articles_read
FROM TABLE(SESSION(TABLE interactions PARTITION BY visitor, DESCRIPTOR(event_time), INTERVAL '15' MINUTE))
GROUP BY visitor, window_start, window_end;

INSERT INTO reader_sessions
SELECT s.*, session_last < session_start + INTERVAL '10' SECOND
FROM sessions s
WHERE NOT EXISTS (SELECT 1 FROM qa_devices q WHERE q.device_id = s.visitor);
