CREATE TEMPORARY VIEW rates AS
SELECT currency, usd_per_unit, quoted_at
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY currency ORDER BY quoted_at DESC) AS rn FROM fx_quotes)
WHERE rn = 1;

CREATE TEMPORARY VIEW plans AS
SELECT account_id, plan_tier, changed_at
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY account_id ORDER BY changed_at DESC) AS rn FROM plan_changes)
WHERE rn = 1;

INSERT INTO subscription_revenue_usd
SELECT c.charge_id,
       COALESCE(p.plan_tier, 'trial'),
       r.usd_per_unit,
       CAST(ROUND(c.amount_minor * r.usd_per_unit / 100, 2) AS DECIMAL(14, 2))
FROM charges c
JOIN rates r ON r.currency = c.currency
LEFT JOIN plans p ON p.account_id = c.account_id
WHERE c.outcome = 'succeeded';
