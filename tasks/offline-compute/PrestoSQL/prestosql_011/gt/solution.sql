INSERT INTO ads.cdn_stalls
WITH event AS (
  SELECT session_id, seq, event, elapsed_ms,
    last_value(lower(element_at(attributes, 'cdn'))) IGNORE NULLS OVER (PARTITION BY session_id ORDER BY seq) AS cdn,
    max(elapsed_ms) OVER (PARTITION BY session_id) AS last_ms,
    bool_or(event = 'load' AND element_at(attributes, 'synthetic') = 'true') OVER (PARTITION BY session_id) AS synthetic
  FROM ods.player_event
), state AS (  -- a repeated delivery repeats a state, which the pattern absorbs
  SELECT * FROM event
  WHERE NOT coalesce(synthetic, false) AND event IN ('load', 'playing', 'buffering', 'seek', 'pause', 'end')
), stall AS (
  SELECT * FROM state MATCH_RECOGNIZE (
    PARTITION BY session_id ORDER BY seq
    MEASURES FIRST(waiting.cdn) AS stalled_cdn,
      coalesce(NEXT(elapsed_ms), last_ms) - FIRST(waiting.elapsed_ms) AS ms,
      coalesce(NEXT(event), 'end') = 'end' AS abandoned
    PATTERN (watching waiting+)
    DEFINE watching AS event = 'playing', waiting AS event = 'buffering'
  )
), summary AS (
  SELECT stalled_cdn, count(*) AS n, count(DISTINCT session_id) AS sessions, count_if(abandoned) AS abandoned,
    sum(ms) AS total_ms, array_sort(array_agg(ms)) AS lengths
  FROM stall WHERE ms >= 250 GROUP BY 1
)
SELECT stalled_cdn, n, sessions, abandoned, total_ms, (lengths[(n + 1) / 2] + lengths[n / 2 + 1]) / 2e0
FROM summary;
