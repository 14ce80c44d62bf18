-- Likes and unlikes are ordered by a text of time and arrival, so that one MAX finds the last of each.
-- From build 8.1 a retry has a new comment id, and 8.2 also reports share sheets that were dismissed.
CREATE TEMPORARY VIEW reactions AS
SELECT *, DATE_FORMAT(event_time, 'yyyyMMddHHmmssSSS') || LPAD(CAST(seq AS STRING), 19, '0') AS turn,
       DATE_FORMAT(event_time, 'yyyyMMddHHmmssSSS') || text_hash AS comment_key,
       reaction = 'share' AND (app_build <> '8.2' OR target IS NOT NULL) AS shared
FROM post_reactions;

-- The windows close before any join, so that only the reactions' own watermark decides what a chart knows.
CREATE TEMPORARY VIEW known AS
SELECT window_end AS chart_time, post_id, user_id, comment_key,
       MAX(turn) FILTER (WHERE reaction = 'like') AS liked, MAX(turn) FILTER (WHERE reaction = 'unlike') AS unliked,
       MAX(CASE WHEN shared THEN 1 ELSE 0 END) AS shares
FROM TABLE(HOP(TABLE reactions, DESCRIPTOR(event_time), INTERVAL '10' MINUTE, INTERVAL '30' MINUTE))
GROUP BY window_start, window_end, post_id, user_id, comment_key;

-- Reposts go two deep.
CREATE TEMPORARY VIEW origins AS
SELECT post_id, post_id AS origin FROM posts WHERE repost_of IS NULL
UNION ALL
SELECT r.post_id, COALESCE(p.repost_of, p.post_id) FROM posts r JOIN posts p ON p.post_id = r.repost_of;

CREATE TEMPORARY VIEW reader_points AS
SELECT k.chart_time, o.origin AS post_id, k.user_id,
       CASE WHEN MAX(liked) > COALESCE(MAX(unliked), '') THEN 1 ELSE 0 END
       + 2 * LEAST(COUNT(DISTINCT comment_key), 3) + 5 * MAX(shares) AS points
FROM known k JOIN origins o ON o.post_id = k.post_id
GROUP BY k.chart_time, o.origin, k.user_id;

CREATE TEMPORARY VIEW hidden_spells AS
SELECT h.post_id, h.decided_at AS hidden_from, MIN(n.decided_at) AS hidden_to
FROM moderation_decisions h
LEFT JOIN moderation_decisions n ON n.post_id = h.post_id AND n.decided_at > h.decided_at AND n.decision <> 'label'
WHERE h.decision IN ('hide', 'shadow_hide')
GROUP BY h.post_id, h.decided_at;

CREATE TEMPORARY VIEW candidates AS
SELECT *
FROM (
  SELECT r.chart_time, r.post_id, p.author_id, p.published_at, SUM(r.points) AS score, COUNT(*) AS readers
  FROM reader_points r JOIN posts p ON p.post_id = r.post_id
  WHERE r.points > 0 AND r.user_id <> p.author_id
  GROUP BY r.chart_time, r.post_id, p.author_id, p.published_at
) s
WHERE readers >= 3 AND NOT EXISTS (
  SELECT 1 FROM hidden_spells h
  WHERE h.post_id = s.post_id AND h.hidden_from <= s.chart_time AND (h.hidden_to IS NULL OR s.chart_time < h.hidden_to)
);

CREATE TEMPORARY VIEW charts AS
SELECT chart_time, place, post_id, score, readers
FROM (
  SELECT chart_time, post_id, score, readers,
         ROW_NUMBER() OVER (PARTITION BY chart_time ORDER BY score DESC, readers DESC, published_at DESC) AS place
  FROM (
    SELECT *, ROW_NUMBER() OVER (
      PARTITION BY chart_time, author_id ORDER BY score DESC, readers DESC, published_at DESC
    ) AS of_author
    FROM candidates
  )
  WHERE of_author = 1
)
WHERE place <= ${chart_size};

INSERT INTO trending_posts
SELECT c.*, p.place
FROM charts c
LEFT JOIN (SELECT chart_time + INTERVAL '10' MINUTE AS next_chart, post_id, place FROM charts) p
  ON p.post_id = c.post_id AND p.next_chart = c.chart_time;
