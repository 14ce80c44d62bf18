CREATE TEMPORARY VIEW team_name AS
SELECT team, name FROM dim.team LATERAL VIEW explode(concat(array(team), former_names)) names AS name;

CACHE TABLE owned_cost AS
WITH line AS (
  SELECT account_id, cost_cents,
         transform_values(transform_keys(tags, (k, v) -> lower(trim(k))), (k, v) -> lower(trim(v))) AS tags,
         export_no = max(if(exported_cents = invoiced_cents, export_no, NULL)) OVER (PARTITION BY account_id) AS is_final
  FROM (
    -- Some exports were loaded only in part. The one that counts agrees with the invoice.
    SELECT *, sum(cost_cents) OVER (PARTITION BY account_id, export_no) AS exported_cents
    FROM ods.cloud_bill_line
    JOIN ods.cloud_invoice USING (account_id, bill_month)
    WHERE bill_month = '${month}'
  ) b
)
SELECT if(p.pool IS NULL, nvl(n.team, d.team), NULL) AS team,
       nvl(p.pool, if(nvl(n.team, d.team) IS NULL, 'untagged', NULL)) AS pool,
       sum(l.cost_cents) AS cents
FROM line l
LEFT JOIN dim.cost_pool p ON p.pool = l.tags['shared']
LEFT JOIN team_name n ON n.name = l.tags['team']
LEFT JOIN dim.team d ON array_contains(d.default_for_accounts, l.account_id)
WHERE l.is_final
GROUP BY 1, 2;

WITH candidate AS (
  SELECT p.pool, n.team, sum(u.quantity) AS weight, 1 AS preference
  FROM (
    -- The meter tally-2 gives the month so far.
    SELECT team, metric, if(meter = 'tally-2', max(quantity), sum(quantity)) AS quantity
    FROM dws.team_usage
    WHERE substr(usage_date, 1, 7) = '${month}'
    GROUP BY team, metric, meter
  ) u
  JOIN dim.cost_pool p ON p.driver_metric = u.metric
  JOIN team_name n ON n.name = u.team
  GROUP BY p.pool, n.team
  UNION ALL
  SELECT p.pool, c.team, c.cents, 2 FROM dim.cost_pool p CROSS JOIN owned_cost c WHERE c.team IS NOT NULL
), weighted AS (
  SELECT w.pool, w.team, c.cents, abs(c.cents) * w.weight AS product, sum(w.weight) OVER (PARTITION BY w.pool) AS total
  FROM (SELECT *, rank() OVER (PARTITION BY pool ORDER BY preference) AS nth FROM candidate WHERE weight > 0) w
  JOIN owned_cost c ON c.pool = w.pool
  WHERE w.nth = 1
), floored AS (
  SELECT *, product DIV total AS share,
         abs(cents) - sum(product DIV total) OVER (PARTITION BY pool) AS spare,
         row_number() OVER (PARTITION BY pool ORDER BY product % total DESC, team) AS place
  FROM weighted
)
INSERT OVERWRITE TABLE dws.shared_cost_allocation
SELECT pool, team, if(cents < 0, -1, 1) * (share + if(place <= spare, 1, 0)) FROM floored;

INSERT OVERWRITE TABLE ads.team_chargeback
SELECT t.team, nvl(d.cents, 0), nvl(s.cents, 0), nvl(d.cents, 0) + nvl(s.cents, 0)
FROM dim.team t
LEFT JOIN owned_cost d ON d.team = t.team
LEFT JOIN (SELECT team, sum(allocated_cents) AS cents FROM dws.shared_cost_allocation GROUP BY team) s ON s.team = t.team;

UNCACHE TABLE owned_cost;
