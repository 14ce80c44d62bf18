SELECT charge_id, coalesce(plan_tier, 'trial') AS plan_tier,
       CASE WHEN c.currency = 'USD' THEN 1 ELSE q.usd_per_unit END AS usd_per_unit,
       round(amount_minor * CASE WHEN c.currency = 'USD' THEN 1 ELSE q.usd_per_unit END / minor_per_major, 2) AS amount_usd
FROM charges c
ASOF LEFT JOIN (FROM fx_quotes WHERE quote_type = 'firm') q ON q.currency = c.currency AND c.charged_at >= q.quoted_at
ASOF LEFT JOIN plan_changes p ON p.account_id = c.account_id AND c.charged_at >= p.changed_at
JOIN dim_currency d ON d.currency = c.currency
WHERE outcome = 'succeeded'
