DELETE FROM sec_unused_scope;
INSERT INTO sec_unused_scope
WITH held AS (
    SELECT DISTINCT token_id, LOWER(j.scope) COLLATE utf8mb4_0900_ai_ci AS scope
    FROM api_token, JSON_TABLE(grants, '$.scopes[*]' COLUMNS (scope VARCHAR(20) PATH '$')) j
    WHERE revoked_on IS NULL
)
SELECT h.token_id, h.scope, COALESCE(s.risk, 'unrated')
FROM held h LEFT JOIN api_scope s ON s.scope = h.scope
WHERE NOT EXISTS (
    SELECT 1 FROM api_call c JOIN api_route r USING (route)
    WHERE c.token COLLATE utf8mb4_bin = h.token_id AND r.scope = h.scope AND c.status BETWEEN 200 AND 299
);
