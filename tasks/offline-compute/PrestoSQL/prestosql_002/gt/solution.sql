INSERT INTO ads.playlist_card
WITH latest AS (
  SELECT playlist_id, max_by(track_ids, version) AS track_ids
  FROM ods.playlist_version
  GROUP BY 1 HAVING NOT max_by(is_deleted, version)
)
SELECT p.playlist_id, count(t.track_id), coalesce(sum(t.duration_ms), 0) / 1000,
  min_by(t.track_id, i.pos) FILTER (WHERE t.track_id IS NOT NULL),
  slice(array_distinct(flatten(array_agg(coalesce(t.artists, ARRAY[]) ORDER BY i.pos))), 1, 3)
FROM latest p
LEFT JOIN UNNEST(array_distinct(p.track_ids)) WITH ORDINALITY AS i (track_id, pos) ON true
LEFT JOIN dim.track t ON t.track_id = i.track_id AND t.status = '上架'
GROUP BY 1;
