WITH e AS (
  SELECT DISTINCT session_id, seq, event, elapsed_ms, lower(attributes['cdn']) AS cdn FROM ods.player_event
  WHERE session_id NOT IN (SELECT session_id FROM ods.player_event WHERE event = 'load' AND attributes['synthetic'] = 'true')
), state AS (
  SELECT *, lag(event) OVER (PARTITION BY session_id ORDER BY seq) AS earlier FROM e
  WHERE event IN ('load', 'playing', 'buffering', 'seek', 'pause', 'end')
), stall AS (
  SELECT s.session_id, coalesce(n.event, 'end') = 'end' AS abandoned,
    coalesce(n.elapsed_ms, (SELECT max(elapsed_ms) FROM e WHERE e.session_id = s.session_id)) - s.elapsed_ms AS ms,
    (SELECT arg_max(e.cdn, e.seq) FROM e WHERE e.session_id = s.session_id AND e.seq <= s.seq AND e.cdn IS NOT NULL) AS cdn
  FROM state s
  LEFT JOIN state n ON n.session_id = s.session_id AND n.seq > s.seq AND n.event <> 'buffering'
  WHERE s.event = 'buffering' AND s.earlier = 'playing'
  QUALIFY row_number() OVER (PARTITION BY s.session_id, s.seq ORDER BY n.seq) = 1
)
SELECT cdn, count(*) AS stall_cnt, count(DISTINCT session_id) AS session_cnt, count(*) FILTER (abandoned) AS abandoned_cnt,
  sum(ms)::BIGINT AS total_ms, median(ms) AS median_ms
FROM stall WHERE ms >= 250 GROUP BY cdn
