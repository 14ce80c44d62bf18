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

WITH reading AS (
  SELECT *, lag(quantity, 1, 0) OVER (PARTITION BY team, metric, meter ORDER BY usage_date) AS previous
  FROM dws.team_usage
  WHERE substr(usage_date, 1, 7) = '${month}'
), candidate AS (
  -- The meter tally-2 is a counter, which falls only when it is restarted.
  SELECT p.pool, nvl(n.team, u.team) AS team,
         sum(quantity - if(meter = 'tally-2' AND quantity >= previous, previous, 0)) AS weight, 1 AS preference
  FROM reading u
  JOIN dim.cost_pool p ON p.driver_metric = u.metric
  LEFT JOIN team_name n ON n.name = u.team
  GROUP BY 1, 2
  UNION ALL
  SELECT p.pool, c.team, c.cents, 2 FROM dim.cost_pool p CROSS JOIN owned_cost c WHERE c.team IS NOT NULL
), pool AS (
  SELECT w.pool, nvl(max(c.cents), 0) AS own, sum(w.weight) AS total, collect_list(struct(w.team, w.weight)) AS users
  FROM (SELECT *, rank() OVER (PARTITION BY pool ORDER BY preference) AS nth FROM candidate WHERE weight > 0) w
  LEFT JOIN owned_cost c ON c.pool = w.pool
  WHERE w.nth = 1
  GROUP BY w.pool
), settled AS (
  -- Each round splits every pool anew, with what it received in the round before. No chain is longer than the pools.
  SELECT aggregate(
           sequence(1, size(pools)),
           cast(array() AS ARRAY<STRUCT<pool: STRING, team: STRING, cents: BIGINT>>),
           (shares, round_no) -> flatten(zip_with(
             pools,
             transform(pools, p -> aggregate(filter(shares, s -> s.team = p.pool), p.own, (net, s) -> net + s.cents)),
             (p, net) -> transform(
               sort_array(transform(p.users, u -> struct(-(abs(net) * u.weight % p.total) AS lost, u.team AS team,
                                                         abs(net) * u.weight DIV p.total AS share))),
               (u, place) -> struct(
                 p.pool AS pool, u.team AS team,
                 if(net < 0, -1, 1) * (u.share + if(
                   place < aggregate(p.users, abs(net), (spare, v) -> spare - abs(net) * v.weight DIV p.total), 1, 0)
                 ) AS cents))))
         ) AS shares
  FROM (SELECT collect_list(struct(pool, own, total, users)) AS pools FROM pool) p
)
INSERT OVERWRITE TABLE dws.shared_cost_allocation
SELECT inline(shares) FROM settled;

INSERT OVERWRITE TABLE ads.team_chargeback
SELECT t.team, nvl(d.cents, 0), nvl(s.cents, 0), nvl(d.cents, 0) + nvl(s.cents, 0)
FROM dim.team t
LEFT JOIN owned_cost d ON d.team = t.team
LEFT JOIN (SELECT team, sum(allocated_cents) AS cents FROM dws.shared_cost_allocation GROUP BY team) s ON s.team = t.team;

UNCACHE TABLE owned_cost;
