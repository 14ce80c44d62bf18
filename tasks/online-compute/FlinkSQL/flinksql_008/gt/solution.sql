CREATE TEMPORARY VIEW rates AS
SELECT currency, usd_per_unit, quoted_at
FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY currency ORDER BY quoted_at DESC) AS rn
  FROM fx_quotes WHERE quote_type = 'firm'
)
WHERE rn = 1;

CREATE TEMPORARY VIEW plans AS
SELECT account_id, plan_tier, changed_at
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY account_id ORDER BY changed_at DESC) AS rn FROM plan_changes)
WHERE rn = 1;

CREATE TEMPORARY VIEW priced AS
SELECT c.charge_id, c.currency, c.amount_minor,
       COALESCE(p.plan_tier, 'trial') AS plan_tier,
       CASE WHEN c.currency = 'USD' THEN 1 ELSE r.usd_per_unit END AS usd_per_unit
FROM charges c
LEFT JOIN rates FOR SYSTEM_TIME AS OF c.charged_at AS r ON r.currency = c.currency
LEFT JOIN plans FOR SYSTEM_TIME AS OF c.charged_at AS p ON p.account_id = c.account_id
WHERE c.outcome = 'succeeded';

INSERT INTO subscription_revenue_usd
SELECT c.charge_id, c.plan_tier, c.usd_per_unit,
       CAST(ROUND(c.amount_minor * c.usd_per_unit / d.minor_per_major, 2) AS DECIMAL(14, 2))
FROM priced c
JOIN dim_currency d ON d.currency = c.currency;
