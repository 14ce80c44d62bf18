CREATE TEMPORARY VIEW counted AS
SELECT e.occurred_at, e.user_id, u.plan, t.name AS type, t.is_passive, p.name AS platform
FROM events e
JOIN users u USING (user_id)
JOIN event_types t USING (event_type_id)
JOIN platforms p USING (platform_id)
WHERE NOT u.is_internal AND e.occurred_at >= DATE '${from_day}' AND e.occurred_at < DATE '${to_day}' + 1;

DELETE FROM reach;
INSERT INTO reach
SELECT plan, 'web', count(DISTINCT user_id) FROM counted WHERE NOT is_passive AND platform = 'web' GROUP BY plan
UNION ALL
SELECT plan, 'ios', count(DISTINCT user_id) FROM counted WHERE NOT is_passive AND platform = 'ios' GROUP BY plan
UNION ALL
SELECT plan, 'android', count(DISTINCT user_id) FROM counted WHERE NOT is_passive AND platform = 'android' GROUP BY plan;

DELETE FROM funnel;
INSERT INTO funnel
WITH one AS MATERIALIZED (SELECT user_id, occurred_at FROM counted WHERE type = '${step_1}'),
two AS MATERIALIZED (SELECT user_id, occurred_at FROM counted WHERE type = '${step_2}'),
three AS MATERIALIZED (SELECT user_id, occurred_at FROM counted WHERE type = '${step_3}'),
attempts AS (
    SELECT one.user_id, two.occurred_at AS second_at, three.occurred_at AS third_at
    FROM one
    LEFT JOIN two ON two.user_id = one.user_id AND two.occurred_at > one.occurred_at
        AND two.occurred_at <= one.occurred_at + INTERVAL '${window_minutes} minutes'
    LEFT JOIN three ON three.user_id = one.user_id AND three.occurred_at > two.occurred_at
        AND three.occurred_at <= one.occurred_at + INTERVAL '${window_minutes} minutes'
)
SELECT 1, count(DISTINCT user_id) FROM attempts
UNION ALL SELECT 2, count(DISTINCT user_id) FROM attempts WHERE second_at IS NOT NULL
UNION ALL SELECT 3, count(DISTINCT user_id) FROM attempts WHERE third_at IS NOT NULL;

DELETE FROM quiet_users;
INSERT INTO quiet_users
SELECT user_id, last_seen_at, events, active_days
FROM (
    SELECT user_id, max(occurred_at) AS last_seen_at, count(*) AS events
    FROM counted WHERE NOT is_passive AND user_id IN (${watchlist}) GROUP BY user_id
) AS totals
JOIN (
    SELECT user_id, count(DISTINCT occurred_at::date) AS active_days
    FROM counted WHERE NOT is_passive AND user_id IN (${watchlist}) GROUP BY user_id
) AS days USING (user_id)
ORDER BY last_seen_at, user_id
LIMIT 5;
