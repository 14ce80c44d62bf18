CREATE TEMPORARY TABLE wanted AS
WITH RECURSIVE letters AS (SELECT *, ROW_NUMBER() OVER (ORDER BY letter) AS n FROM cms_translit),
spelled AS (
    SELECT article_id, CAST(LOWER(title) AS CHAR(400)) COLLATE utf8mb4_bin AS words, 0 AS done
    FROM (
        SELECT *, ROW_NUMBER() OVER (PARTITION BY article_id ORDER BY revision DESC) AS newest
        FROM cms_revision WHERE published_on = '${publish_date}'
    ) r WHERE newest = 1
    UNION ALL SELECT article_id, REPLACE(words, letter, replacement), n FROM spelled JOIN letters ON n = done + 1
)
SELECT article_id, site,
    CAST(TRIM(BOTH '-' FROM REGEXP_REPLACE(words, '[^a-z0-9]+', '-')) AS CHAR(80)) COLLATE utf8mb4_0900_ai_ci AS base
FROM spelled JOIN cms_article USING (article_id) WHERE done = (SELECT COUNT(*) FROM cms_translit);

START TRANSACTION;
-- Demote first: the unique key allows one canonical slug at any moment.
UPDATE cms_slug s JOIN wanted w USING (article_id) SET is_canonical = 0 WHERE s.base <> w.base;
UPDATE cms_slug s JOIN wanted w USING (article_id, base) SET is_canonical = 1;

CREATE TEMPORARY TABLE queue AS
SELECT w.*, ROW_NUMBER() OVER (PARTITION BY site, base ORDER BY article_id) AS turn FROM wanted w
WHERE NOT EXISTS (SELECT 1 FROM cms_slug s WHERE s.article_id = w.article_id AND s.base = w.base);

INSERT INTO cms_slug
WITH RECURSIVE numbers AS (SELECT 1 AS n UNION ALL SELECT n + 1 FROM numbers WHERE n < 500),
free AS (
    SELECT site, base, slug, ROW_NUMBER() OVER (PARTITION BY site, base ORDER BY n) AS turn
    FROM (SELECT site, base, n, IF(n = 1, base, CONCAT(base, '--', n)) AS slug FROM (SELECT DISTINCT site, base FROM wanted) b, numbers) c
    WHERE NOT EXISTS (SELECT 1 FROM cms_slug s WHERE s.site = c.site AND s.slug = c.slug)
        AND NOT EXISTS (SELECT 1 FROM cms_reserved r WHERE r.slug = c.slug AND (r.site IS NULL OR r.site = c.site))
)
SELECT site, slug, base, article_id, 1, DATE '${publish_date}' FROM queue JOIN free USING (site, base, turn);
COMMIT;
