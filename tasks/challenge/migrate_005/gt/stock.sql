CREATE TEMP TABLE cards AS
WITH RECURSIVE moves AS (
  SELECT *, row_number() OVER (PARTITION BY site_id, material ORDER BY moved_on, list_position(['入库', '领用', '盘点'], kind), move_id) AS n
  FROM stock_move WHERE moved_on <= m_last()),
run AS (
  SELECT DISTINCT site_id, material, 0 AS n, 0 AS move_id, 0 AS moved, fen(0) AS amount, 0 AS hand, fen(0) AS worth, 0::DECIMAL(14,4) AS mean FROM stock_move
  UNION ALL
  SELECT r.site_id, r.material, m.n, m.move_id, CASE kind WHEN '领用' THEN -least(qty, hand) WHEN '盘点' THEN qty - hand ELSE qty END AS dq,
         fen(CASE WHEN kind = '入库' THEN qty * coalesce(unit_cost, mean) WHEN kind = '退库' THEN qty * round(mean * 0.8, 2)
                  WHEN kind = '领用' AND dq = -hand THEN -worth WHEN kind = '盘点' AND dq BETWEEN -(hand // 50) AND 0 THEN 0 ELSE dq * mean END) AS dv,
         hand + dq, worth + dv, IF(hand + dq > 0 AND kind <> '领用', div4(worth + dv, hand + dq), mean)
  FROM run r JOIN moves m ON m.site_id = r.site_id AND m.material = r.material AND m.n = r.n + 1)
SELECT run.*, kind, qty, unit_cost, moved_on FROM run LEFT JOIN moves USING (site_id, material, n);

CREATE OR REPLACE TABLE stock_card AS
SELECT move_id, moved AS qty, amount, hand AS on_hand, mean AS avg_cost,
       CASE kind WHEN '入库' THEN IF(unit_cost IS NULL, '暂估', NULL) WHEN '领用' THEN '欠' || nullif(cards.qty + moved, 0)
                 WHEN '盘点' THEN ['盘亏', '相符', '盘盈'][sign(moved) + 2] END AS remark
FROM cards WHERE moved_on >= m_first();

CREATE TEMP TABLE ends AS
SELECT site_id, material, arg_max(hand, n) AS on_hand, arg_max(worth, n) AS worth,
       sum(IF(moved_on >= m_first(), CASE kind WHEN '领用' THEN qty WHEN '退库' THEN -qty ELSE 0 END, 0)) AS used,
       on_hand - 2 * greatest(used, 0) AS spare, IF(on_hand < used // 2, used - on_hand, 0) AS need
FROM cards GROUP BY 1, 2;

CREATE OR REPLACE TABLE stock_transfer AS
SELECT material, a.site_id AS from_site, b.site_id AS to_site, least(a.upto, b.upto) - greatest(a.upto - a.spare, b.upto - b.need) AS qty
FROM (SELECT *, sum(spare) OVER (PARTITION BY material ORDER BY spare DESC, site_id) AS upto FROM ends WHERE spare > 0) a
JOIN (SELECT *, sum(need) OVER (PARTITION BY material ORDER BY need DESC, site_id) AS upto FROM ends WHERE need > 0) b USING (material)
WHERE qty > 0;

CREATE OR REPLACE TABLE stock_close AS
SELECT site_id, material, on_hand, worth, used, on_hand // nullif(used // 30, 0) AS cover_days, (need - coalesce(got, 0) + pack - 1) // pack * pack AS to_order
FROM (SELECT *, IF(material LIKE '纸箱%', 50, 200) AS pack FROM ends)
LEFT JOIN (SELECT to_site AS site_id, material, sum(qty) AS got FROM stock_transfer GROUP BY 1, 2) USING (site_id, material);
