SELECT token_id, scope, coalesce(risk, 'unrated') AS risk
FROM (
    SELECT token_id, lower(unnest(grants::JSON ->> '$.scopes[*]')) AS scope FROM api_token WHERE revoked_on IS NULL
    EXCEPT
    SELECT token, scope FROM api_call JOIN api_route USING (route) WHERE status // 100 = 2
) LEFT JOIN api_scope USING (scope)
