WITH latest AS (
  SELECT *, row_number() OVER (PARTITION BY article_id ORDER BY revision DESC) AS nth
  FROM ods.kb_article_revision
), tagged AS (
  -- Separators at either end are removed, and a run of them counts as one, so no tag is empty.
  SELECT article_id, section, tag
  FROM latest
  LATERAL VIEW OUTER explode(
    split(nullif(regexp_replace(lower(tags), '^[ ,;]+|[ ,;]+$', ''), ''), ' *[,;][ ,;]*')
  ) typed AS tag
  WHERE nth = 1 AND status = 'published'
), topics AS (
  SELECT DISTINCT t.article_id, t.section, coalesce(s.topic, t.tag, '(untagged)') AS topic
  FROM tagged t
  LEFT JOIN dim.tag_synonym s ON s.tag = t.tag
)
INSERT OVERWRITE TABLE ads.topic_article_stats
SELECT t.section, t.topic, count(*), nvl(sum(v.views), 0)
FROM topics t
LEFT JOIN (SELECT article_id, sum(views) AS views FROM dws.kb_article_views GROUP BY article_id) v
  ON v.article_id = t.article_id
GROUP BY t.section, t.topic;
