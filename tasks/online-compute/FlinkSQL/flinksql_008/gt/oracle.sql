WITH seated AS (
  SELECT *, (
    SELECT last(CASE WHEN seat_action = 'joined' THEN workspace_id END ORDER BY changed_at)
    FROM seat_changes s WHERE s.user_id = e.user_id AND changed_at <= used_at
  ) AS workspace
  FROM feature_events e
  WHERE impersonated IS DISTINCT FROM true
)
SELECT date_trunc('hour', used_at) AS hour_start,
       CASE WHEN workspace IS NULL THEN 'personal'
            WHEN billing_type IN ('subscribed', 'upgraded') THEN b.plan_name ELSE 'free' END AS plan_name,
       feature, count(*) AS events, count(DISTINCT user_id) AS users, count(DISTINCT workspace) AS workspaces
FROM seated
ASOF LEFT JOIN (FROM billing_events WHERE billing_type <> 'quoted') b ON b.workspace_id = workspace AND used_at >= billed_at
GROUP BY 1, 2, 3
