CREATE TEMPORARY VIEW seats AS
SELECT user_id, workspace_id, changed_at
FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY user_id ORDER BY changed_at DESC) AS rn
  FROM seat_changes WHERE seat_action = 'joined'
)
WHERE rn = 1;

CREATE TEMPORARY VIEW plans AS
SELECT workspace_id, plan_name, billed_at
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY workspace_id ORDER BY billed_at DESC) AS rn FROM billing_events)
WHERE rn = 1;

INSERT INTO feature_usage_hourly
SELECT e.hour_start, COALESCE(p.plan_name, 'free'), e.feature,
       COUNT(*), COUNT(DISTINCT e.user_id), COUNT(DISTINCT s.workspace_id)
FROM (
  SELECT user_id, feature, FLOOR(CAST(used_at AS TIMESTAMP(3)) TO HOUR) AS hour_start
  FROM feature_events WHERE NOT impersonated
) e
JOIN seats s ON s.user_id = e.user_id
LEFT JOIN plans p ON p.workspace_id = s.workspace_id
GROUP BY e.hour_start, COALESCE(p.plan_name, 'free'), e.feature;
