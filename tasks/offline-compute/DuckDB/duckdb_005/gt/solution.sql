DELETE FROM mrr_bridge;

INSERT INTO mrr_bridge
WITH months AS (
    SELECT unnest(generate_series(date_trunc('month', min(starts_on)), DATE '${last_month}', INTERVAL 1 MONTH))::DATE AS month_start
    FROM ods_subscription
),
snapshot AS (
    SELECT month_start, a.account_id, coalesce(sum(seats * seat_price_cents / billing_months) FILTER (NOT is_trial), 0) AS mrr
    FROM months
    CROSS JOIN dim_account AS a
    LEFT JOIN ods_subscription AS s
        ON s.account_id = a.account_id AND starts_on <= last_day(month_start)
        AND coalesce(ends_on, DATE '9999-12-31') > last_day(month_start)
    LEFT JOIN dim_plan USING (plan_id)
    WHERE account_type IS DISTINCT FROM 'staff'
    GROUP BY ALL
),
compared AS (
    SELECT *, lag(mrr, 1, 0) OVER past AS was,
        max(mrr) OVER (past ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS most_before
    FROM snapshot
    WINDOW past AS (PARTITION BY account_id ORDER BY month_start)
)
SELECT
    month_start,
    CASE WHEN was = 0 AND most_before > 0 THEN 'reactivation' WHEN was = 0 THEN 'new' WHEN mrr = 0 THEN 'churn'
        WHEN mrr > was THEN 'expansion' ELSE 'contraction' END AS movement,
    count(*),
    round(sum(mrr - was) / 100, 2)
FROM compared
WHERE mrr <> was AND month_start > DATE '${last_month}' - INTERVAL 6 MONTH
GROUP BY month_start, movement;
