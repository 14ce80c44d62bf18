-- Leaving and cancelling are versions too: without them the version before would stay in force.
CREATE TEMPORARY VIEW seats AS
SELECT user_id, workspace_id, seat_action, changed_at
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY user_id ORDER BY changed_at DESC) AS rn FROM seat_changes)
WHERE rn = 1;

CREATE TEMPORARY VIEW plans AS
SELECT workspace_id, billing_type, plan_name, billed_at
FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY workspace_id ORDER BY billed_at DESC) AS rn
  FROM billing_events WHERE billing_type <> 'quoted'
)
WHERE rn = 1;

CREATE TEMPORARY VIEW seated AS
SELECT e.user_id, e.feature, e.used_at, CASE WHEN s.seat_action = 'joined' THEN s.workspace_id END AS workspace_id
FROM feature_events e
LEFT JOIN seats FOR SYSTEM_TIME AS OF e.used_at AS s ON s.user_id = e.user_id
WHERE e.impersonated IS NOT TRUE;

CREATE TEMPORARY VIEW planned AS
SELECT e.*, CASE WHEN e.workspace_id IS NULL THEN 'personal'
                 WHEN p.billing_type <> 'cancelled' THEN p.plan_name ELSE 'free' END AS plan_name
FROM seated e
LEFT JOIN plans FOR SYSTEM_TIME AS OF e.used_at AS p ON p.workspace_id = e.workspace_id;

INSERT INTO feature_usage_hourly
SELECT window_start, plan_name, feature, COUNT(*), COUNT(DISTINCT user_id), COUNT(DISTINCT workspace_id)
FROM TABLE(TUMBLE(TABLE planned, DESCRIPTOR(used_at), INTERVAL '1' HOUR))
GROUP BY window_start, window_end, plan_name, feature;
