CREATE TEMPORARY TABLE owned_cost AS
WITH exported AS (
  SELECT b.account_id, b.export_no, b.cost_cents, b.tags, i.invoiced_cents,
         sum(b.cost_cents) OVER (PARTITION BY b.account_id, b.export_no) AS exported_cents
  FROM ods.cloud_bill_line b
  JOIN ods.cloud_invoice i ON i.account_id = b.account_id AND i.bill_month = b.bill_month
  WHERE b.bill_month = '${month}'
), billed AS (
  -- Some exports were loaded only in part. The one that counts agrees with the invoice.
  SELECT account_id, cost_cents, tags, rank() OVER w AS nth, row_number() OVER w AS line_no
  FROM exported
  WHERE exported_cents = invoiced_cents
  WINDOW w AS (PARTITION BY account_id ORDER BY export_no DESC)
), line AS (
  SELECT account_id, cost_cents,
         max(if(lower(trim(tag)) = 'shared', lower(trim(typed)), NULL)) AS shared_tag,
         max(if(lower(trim(tag)) = 'team', lower(trim(typed)), NULL)) AS team_tag
  FROM billed
  LATERAL VIEW OUTER explode(tags) t AS tag, typed
  WHERE nth = 1
  GROUP BY account_id, line_no, cost_cents
), team_name AS (
  SELECT team, team AS name FROM dim.team
  UNION ALL
  SELECT team, name FROM dim.team LATERAL VIEW explode(former_names) f AS name
), default_team AS (
  SELECT team, account_id FROM dim.team LATERAL VIEW explode(default_for_accounts) a AS account_id
), owned AS (
  SELECT if(p.pool IS NULL, nvl(n.team, d.team), NULL) AS team,
         nvl(p.pool, if(nvl(n.team, d.team) IS NULL, 'untagged', NULL)) AS pool,
         l.cost_cents
  FROM line l
  LEFT JOIN dim.cost_pool p ON p.pool = l.shared_tag
  LEFT JOIN team_name n ON n.name = l.team_tag
  LEFT JOIN default_team d ON d.account_id = l.account_id
)
SELECT team, pool, sum(cost_cents) AS cents FROM owned GROUP BY team, pool;

-- A view cannot read a temporary table, so this is an ordinary one.
DROP TABLE IF EXISTS tmp_pool_weight;
CREATE TABLE tmp_pool_weight AS
WITH reading AS (
  SELECT *, lag(quantity, 1, 0L) OVER (PARTITION BY team, metric, meter ORDER BY usage_date) AS previous
  FROM dws.team_usage
  WHERE substr(usage_date, 1, 7) = '${month}'
), renamed AS (
  SELECT team, name FROM dim.team LATERAL VIEW explode(former_names) f AS name
), candidate AS (
  -- The meter tally-2 is a counter, which falls only when it is restarted.
  SELECT p.pool, nvl(n.team, u.team) AS team,
         sum(quantity - if(meter = 'tally-2' AND quantity >= previous, previous, 0)) AS weight, 1 AS preference
  FROM reading u
  JOIN dim.cost_pool p ON p.driver_metric = u.metric
  LEFT JOIN renamed n ON n.name = u.team
  GROUP BY p.pool, nvl(n.team, u.team)
  UNION ALL
  SELECT p.pool, c.team, c.cents, 2 FROM dim.cost_pool p CROSS JOIN owned_cost c WHERE c.team IS NOT NULL
)
SELECT w.pool, w.team, w.weight, sum(w.weight) OVER (PARTITION BY w.pool) AS total, nvl(c.cents, 0) AS own
FROM (SELECT *, rank() OVER (PARTITION BY pool ORDER BY preference) AS nth FROM candidate WHERE weight > 0) w
LEFT JOIN owned_cost c ON c.pool = w.pool
WHERE w.nth = 1;

-- One round: every pool is split anew, with what it received in the round before.
CREATE OR REPLACE VIEW tmp_next_split AS
SELECT pool, team, if(net < 0, -1, 1) * (share + if(place <= spare, 1, 0)) AS allocated_cents
FROM (
  SELECT *, row_number() OVER (PARTITION BY pool ORDER BY lost DESC, team) AS place,
         abs(net) - sum(share) OVER (PARTITION BY pool) AS spare
  FROM (
    SELECT *, abs(net) * weight DIV total AS share, abs(net) * weight % total AS lost
    FROM (
      SELECT w.pool, w.team, w.weight, w.total, w.own + nvl(r.cents, 0) AS net
      FROM tmp_pool_weight w
      LEFT JOIN (SELECT team, sum(allocated_cents) AS cents FROM dws.shared_cost_allocation GROUP BY team) r
        ON r.team = w.pool
    ) netted
  ) floored
) ranked;

-- Whatever the table held, four rounds settle a chain of four pools. The job fails if a fifth would move a cent.
INSERT OVERWRITE TABLE dws.shared_cost_allocation SELECT * FROM tmp_next_split;
INSERT OVERWRITE TABLE dws.shared_cost_allocation SELECT * FROM tmp_next_split;
INSERT OVERWRITE TABLE dws.shared_cost_allocation SELECT * FROM tmp_next_split;
INSERT OVERWRITE TABLE dws.shared_cost_allocation SELECT * FROM tmp_next_split;
SELECT assert_true(count(*) = 0)
FROM (SELECT * FROM tmp_next_split EXCEPT SELECT * FROM dws.shared_cost_allocation) unsettled;

INSERT OVERWRITE TABLE ads.team_chargeback
SELECT t.team, nvl(d.cents, 0), nvl(s.cents, 0), nvl(d.cents, 0) + nvl(s.cents, 0)
FROM dim.team t
LEFT JOIN owned_cost d ON d.team = t.team
LEFT JOIN (SELECT team, sum(allocated_cents) AS cents FROM dws.shared_cost_allocation GROUP BY team) s ON s.team = t.team;

DROP VIEW tmp_next_split;
DROP TABLE tmp_pool_weight;
