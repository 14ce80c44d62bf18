CREATE TEMPORARY TABLE patch AS
SELECT title_id, patch_no,
    CASE WHEN NOT JSON_VALID(body) THEN '{}' WHEN JSON_TYPE(body) = 'OBJECT' THEN body ELSE '{}' END AS body
FROM (
    SELECT *, ROW_NUMBER() OVER (PARTITION BY title_id, patch_no ORDER BY delivery_id DESC) AS n FROM cat_patch_inbox
) deliveries WHERE n = 1;

CREATE TEMPORARY TABLE pending AS SELECT DISTINCT title_id FROM patch;

CREATE TEMPORARY TABLE patched AS
WITH RECURSIVE state AS (
    SELECT title_id, COALESCE(version, 0) AS version, CAST(COALESCE(doc, '{}') AS JSON) AS doc
    FROM pending LEFT JOIN cat_title USING (title_id)
    UNION ALL
    SELECT s.title_id, p.patch_no, JSON_MERGE_PATCH(s.doc, p.body)
    FROM state s JOIN patch p ON p.title_id = s.title_id AND p.patch_no = s.version + 1
)
SELECT *, ROW_NUMBER() OVER (PARTITION BY title_id ORDER BY version DESC) AS n FROM state;

-- Locked keys are removed from the result, then put back as the editors have them.
INSERT INTO cat_title
SELECT * FROM (
    SELECT p.title_id, p.version AS new_version,
        JSON_MERGE_PATCH(p.doc, COALESCE(l.cleared, '{}'), COALESCE(l.kept, '{}')) AS new_doc
    FROM patched p LEFT JOIN (
        SELECT title_id, JSON_OBJECTAGG(field, NULL) AS cleared,
            JSON_OBJECTAGG(field, JSON_EXTRACT(doc, CONCAT('$.', JSON_QUOTE(field)))) AS kept
        FROM cat_locked_field LEFT JOIN cat_title USING (title_id) GROUP BY title_id
    ) l USING (title_id)
    WHERE p.n = 1 AND p.version > 0
) changes
ON DUPLICATE KEY UPDATE version = new_version, doc = new_doc;
