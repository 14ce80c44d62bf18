WITH RECURSIVE origins AS (
  SELECT post_id, post_id AS origin FROM posts WHERE repost_of IS NULL
  UNION ALL SELECT p.post_id, origin FROM posts p JOIN origins o ON o.post_id = p.repost_of
), reactions AS (
  SELECT * REPLACE (origin AS post_id) FROM post_reactions JOIN origins USING (post_id)
), known AS (
  SELECT *, time_bucket(INTERVAL 10 MINUTE, event_time) + to_minutes(10 * step) AS chart_time
  FROM (SELECT *, max(event_time) OVER (ORDER BY seq) AS newest FROM reactions), range(1, 4) AS steps(step)
  WHERE newest < chart_time + INTERVAL 1 MINUTE AND NOT (app_build = '8.2' AND reaction = 'share' AND target IS NULL)
), given AS (
  SELECT chart_time, post_id, user_id,
         coalesce(last(reaction ORDER BY event_time, seq) FILTER (reaction IN ('like', 'unlike')) = 'like', false)::INT
         + 2 * least(count(DISTINCT (event_time, text_hash)) FILTER (reaction = 'comment'), 3)
         + 5 * bool_or(reaction = 'share')::INT AS points
  FROM known
  GROUP BY 1, 2, 3
), scored AS (
  SELECT chart_time, post_id, author_id, published_at, sum(points)::BIGINT AS score, count(*) AS readers
  FROM given JOIN posts USING (post_id)
  WHERE points > 0 AND user_id <> author_id
  GROUP BY 1, 2, 3, 4
), best AS (
  SELECT DISTINCT ON (chart_time, author_id) s.*
  FROM scored s
  ASOF LEFT JOIN (FROM moderation_decisions WHERE decision <> 'label') m ON m.post_id = s.post_id AND chart_time >= decided_at
  WHERE readers >= 3 AND coalesce(decision, '') NOT IN ('hide', 'shadow_hide')
  ORDER BY score DESC, readers DESC, published_at DESC
), charts AS (
  SELECT chart_time, rank() OVER (PARTITION BY chart_time ORDER BY score DESC, readers DESC, published_at DESC) AS place,
         post_id, score, readers
  FROM best
  QUALIFY place <= ${chart_size}
)
SELECT *, (
  SELECT place FROM charts p WHERE p.post_id = c.post_id AND p.chart_time = c.chart_time - INTERVAL 10 MINUTE
) AS previous_place
FROM charts c
