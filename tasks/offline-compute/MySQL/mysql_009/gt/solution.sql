DELETE FROM mrr_bridge;
INSERT INTO mrr_bridge
WITH paid AS (
    SELECT COALESCE(billing_parent_id, account_id) AS customer_id, starts_on, ends_on,
        seats * seat_price_cents / months_covered AS cents
    FROM bill_subscription JOIN bill_plan USING (plan) JOIN crm_account USING (account_id) WHERE kind = 'paid'
), monthly AS (
    SELECT c.customer_id, month_start, COALESCE(SUM(cents), 0) AS mrr
    FROM fin_month CROSS JOIN (SELECT DISTINCT customer_id FROM paid) c
    LEFT JOIN paid p ON p.customer_id = c.customer_id AND starts_on <= LAST_DAY(month_start)
        AND (ends_on IS NULL OR ends_on > LAST_DAY(month_start))
    GROUP BY c.customer_id, month_start
), moves AS (
    SELECT month_start, mrr, LAG(mrr, 1, 0) OVER w AS prior, SUM(mrr) OVER w > mrr AS paid_before
    FROM monthly WINDOW w AS (PARTITION BY customer_id ORDER BY month_start)
)
SELECT month_start, SUM(prior),
    SUM(IF(prior = 0 AND NOT paid_before, mrr, 0)),
    SUM(IF(prior = 0 AND paid_before, mrr, 0)),
    SUM(IF(prior > 0 AND mrr > prior, mrr - prior, 0)),
    SUM(IF(mrr > 0 AND mrr < prior, mrr - prior, 0)),
    SUM(IF(mrr = 0, -prior, 0)),
    SUM(mrr)
FROM moves GROUP BY month_start;
