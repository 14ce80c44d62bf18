CREATE TEMP TABLE parcels AS
SELECT *, from_hub || '-' || to_hub || '-' || '上中下'[least(day(created) // 10, 2) + 1] AS prefix,
       CASE WHEN product = '冷链' THEN '冷链' WHEN declared >= 3000 THEN '贵重' WHEN weight > 8 THEN '大件'
            WHEN regexp_matches(goods, '(玻璃|陶瓷|酒)$') THEN '易碎' END AS reason,
       CASE WHEN regexp_matches(goods, '电池|充电宝|手机') AND goods NOT LIKE '%手机壳%' THEN 1 WHEN regexp_matches(goods, '[液水油]') THEN 2 ELSE 0 END AS hazard
FROM w_bill WHERE in_month(created) AND from_hub <> to_hub;

CREATE TEMP TABLE packed AS
WITH RECURSIVE queue AS (
  SELECT *, (weight * 100)::INT AS w, row_number() OVER (PARTITION BY prefix ORDER BY product <> '特快', ceil(weight) DESC, wb_no, wb_id) AS n
  FROM parcels WHERE reason IS NULL),
-- 每个袋子是 [重量, 序号, 件数, 危险品]，重量以 10 克计。
run AS (
  SELECT DISTINCT prefix, 0 AS n, 0 AS wb_id, []::INT[] AS chosen, []::INT[][] AS bags FROM queue
  UNION ALL
  SELECT prefix, n, wb_id, [b[1] + w, b[2], b[3] + 1, b[4] | hazard] AS filled, [x FOR x IN bags IF x[2] <> b[2]] || [filled]
  FROM (SELECT q.*, bags, coalesce(list_max([x FOR x IN bags IF x[1] + w <= 1200 AND x[3] < 6 AND (x[4] | hazard) <> 3]), [15, len(bags)::INT + 1, 0, 0]) AS b
        FROM run r JOIN queue q ON q.prefix = r.prefix AND q.n = r.n + 1))
SELECT p.*, p.prefix || chosen[2] AS bag_no, chosen[3] AS slot, count(*) OVER (PARTITION BY p.prefix, chosen[2]) AS pieces
FROM run JOIN parcels p USING (wb_id) WHERE n > 0;

CREATE OR REPLACE TABLE bag_item AS
SELECT wb_id, IF(pieces > 1, bag_no, NULL) AS bag_no, slot, IF(pieces > 1, NULL, '不成包') AS reason FROM packed
UNION ALL SELECT wb_id, NULL, NULL, reason FROM parcels WHERE reason IS NOT NULL;

CREATE OR REPLACE TABLE bag AS
SELECT bag_no, from_hub, to_hub, pieces, sum(weight) + 0.15 AS kg, greatest(div0(kg * 100, 12), pieces * 100 // 6) AS fill_pct,
       concat(IF(bool_or(product = '特快'), '急', ''), ['电', '液'][max(hazard)], IF(max(weight) FILTER (declared IS NOT NULL) = max(weight), '保', '')) AS marks,
       first(right(wb_no, 4) ORDER BY weight DESC, slot) AS heaviest
FROM packed WHERE pieces > 1 GROUP BY 1, 2, 3, 4;
