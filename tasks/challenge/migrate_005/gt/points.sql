-- 到期日随获得日递增，所以过期和扣减都从最早的一批起。每批记下 [到期日, 累计所得]，再记一个累计失去的分数就够了。
CREATE TEMP TABLE replayed AS
WITH RECURSIVE members AS (FROM customer WHERE terms <> '月结' AND signed_on < m_next()),
happened (cust_id, on_day, step, id, freight, product) AS (
  SELECT cust_id, created::DATE, 1, wb_id, freight, product FROM waybill JOIN members USING (cust_id) WHERE created < m_next() AND created >= signed_on
  UNION ALL SELECT cust_id, filed_at::DATE, 2, claim_id, freight, NULL FROM claim JOIN waybill USING (wb_id) JOIN members USING (cust_id) WHERE filed_at < m_next() AND kind = '丢失'
  UNION ALL SELECT cust_id, m_last(), 3, 0, NULL, NULL FROM members),
events AS (
  SELECT *, row_number() OVER w AS n, coalesce((on_day - lag(on_day) OVER w) // 7, 0) AS idle, on_day - m_last() AS d
  FROM happened WINDOW w AS (PARTITION BY cust_id ORDER BY on_day, step, id)),
run AS (
  SELECT cust_id, 0 AS n, 0 AS growth, 0 AS old_tier, 0 AS tier, 0 AS expired, 0 AS earned, 0 AS taken, 0 AS gained, 0 AS lost, []::INT[][] AS lots FROM members
  UNION ALL
  SELECT cust_id, n, grown, tier, greatest((grown >= 80)::INT + (grown >= 200)::INT + (grown >= 400)::INT, tier - 1) AS next_tier, gone - lost, won,
         CASE WHEN step = 2 THEN least(round(freight)::INT, gained - gone) WHEN step = 1 AND gained + won - gone >= 300 THEN 200 - 20 * next_tier ELSE 0 END AS used,
         gained + won, gone + used, IF(step = 1, lots || [[d + 28 - isodow(on_day), gained + won]], lots)
  FROM (SELECT e.*, tier, gained, lost, lots, greatest(lost, list_max([x[2] FOR x IN lots IF x[1] < d])) AS gone,
               list_reduce([growth::BIGINT] || range(idle), lambda g, i: (g * 9 + 5) // 10) + IF(step = 1, round(least(freight, 60))::INT, 0) AS grown,
               IF(step = 1, (floor(freight)::INT * (10 + 2 * tier) + 5) // 10 * IF(day(on_day) % 10 = 8 AND product <> '经济', 2, 1), 0) AS won
        FROM run r JOIN events e ON e.cust_id = r.cust_id AND e.n = r.n + 1))
FROM run JOIN events USING (cust_id, n);

CREATE OR REPLACE TABLE pts_ledger AS
SELECT cust_id, row_number() OVER w AS seq, on_day, event, points, sum(points) OVER w AS balance, tier
FROM (SELECT cust_id, n, on_day, unnest([1, 2, 3]) AS part, unnest(['过期', '寄件', IF(step = 1, '换券', '收回')]) AS event,
             unnest([-expired, earned, -taken]) AS points, unnest([old_tier, tier, tier]) AS tier FROM replayed)
WHERE points <> 0 WINDOW w AS (PARTITION BY cust_id ORDER BY n, part);

CREATE OR REPLACE TABLE pts_member AS
SELECT cust_id, ['银卡', '金卡', '钻石'][tier] AS tier, growth, gained - lost AS balance, m_last() + list_min([x[1] FOR x IN lots IF x[2] > lost]) AS next_expiry,
       list_max([x[2] FOR x IN lots IF x[2] > lost AND x[1] <= 10]) - lost AS expiring, count(*) FILTER (step = 1 AND taken > 0) OVER (PARTITION BY cust_id) AS vouchers
FROM replayed QUALIFY step = 3;
