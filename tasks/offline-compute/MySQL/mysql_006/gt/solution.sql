-- The mini program puts a prefix on the same account ids.
CREATE OR REPLACE VIEW authored AS
SELECT comment_id, post_id, parent_id, TRIM(LEADING 'mp:' FROM author) AS author, created_at, deleted_at FROM cmt_comment;

SET @bot_b_live = (SELECT released_at FROM ops_release WHERE note LIKE '%bot-b 接入处置%');

DELETE FROM cmt_display;
INSERT INTO cmt_display
WITH RECURSIVE home AS (
    SELECT post_id, post_id AS final_id FROM post WHERE merged_into IS NULL AND state <> '下架'
    UNION ALL SELECT p.post_id, h.final_id FROM home h JOIN post p ON p.merged_into = h.post_id
), executed AS (
    SELECT * FROM cmt_review_log WHERE NOT (reviewer = 'bot-b' AND acted_at < @bot_b_live)
), standing AS (
    -- From the last word backwards, the records of a chain of undos stand and fall in turn.
    SELECT log_id, undoes_log_id, 1 AS stands FROM executed l
    WHERE NOT EXISTS (SELECT 1 FROM executed u WHERE u.undoes_log_id = l.log_id)
    UNION ALL
    SELECT l.log_id, l.undoes_log_id, 1 - s.stands FROM standing s JOIN executed l ON l.log_id = s.undoes_log_id
), verdict AS (
    SELECT comment_id, effect, ROW_NUMBER() OVER (PARTITION BY comment_id ORDER BY acted_at DESC, log_id DESC) AS n
    FROM executed JOIN cmt_action USING (action)
    WHERE effect IS NOT NULL AND log_id IN (SELECT log_id FROM standing GROUP BY log_id HAVING MIN(stands) = 1)
), account AS (
    SELECT author, state, ROW_NUMBER() OVER (PARTITION BY author ORDER BY changed_at DESC) AS n
    FROM (SELECT TRIM(LEADING 'mp:' FROM s.author) COLLATE utf8mb4_bin AS author, state, changed_at FROM user_state_log s) changes
), kept AS (
    SELECT c.comment_id, c.parent_id, c.created_at, h.final_id,
        (c.deleted_at IS NULL OR c.deleted_at = '1970-01-01')
            AND NOT (v.effect <=> '本条隐藏') AND NOT (a.state <=> '封禁') AS visible
    FROM authored c JOIN home h USING (post_id)
    LEFT JOIN verdict v ON v.comment_id = c.comment_id AND v.n = 1
    LEFT JOIN account a ON a.author = c.author AND a.n = 1
    WHERE NOT (v.effect <=> '整楼移除')
), tree AS (
    SELECT comment_id, parent_id, final_id, visible, comment_id AS top_id, created_at AS top_at
    FROM kept k WHERE NOT EXISTS (SELECT 1 FROM cmt_comment p WHERE p.comment_id = k.parent_id)
    UNION ALL
    SELECT k.comment_id, k.parent_id, t.final_id, k.visible, t.top_id, t.top_at
    FROM tree t JOIN kept k ON k.parent_id = t.comment_id
), above AS (
    SELECT parent_id AS comment_id FROM tree WHERE visible
    UNION ALL SELECT t.parent_id FROM above a JOIN tree t USING (comment_id)
)
SELECT comment_id, final_id, IF(visible, 'NORMAL', 'PLACEHOLDER'),
    DENSE_RANK() OVER (PARTITION BY final_id ORDER BY top_at, top_id), COALESCE(replies, 0)
FROM tree LEFT JOIN (SELECT comment_id, COUNT(*) AS replies FROM above GROUP BY comment_id) r USING (comment_id)
WHERE visible OR replies > 0;

DELETE FROM post_comment_stat;
INSERT INTO post_comment_stat
SELECT p.post_id, COUNT(c.comment_id), COUNT(DISTINCT c.author COLLATE utf8mb4_bin)
FROM post p LEFT JOIN cmt_display d ON d.post_id = p.post_id AND d.display = 'NORMAL'
LEFT JOIN authored c ON c.comment_id = d.comment_id
WHERE p.merged_into IS NULL AND p.state <> '下架' GROUP BY p.post_id;

DROP VIEW authored;
