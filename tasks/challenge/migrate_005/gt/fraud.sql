CREATE TEMP TABLE bills AS SELECT *, right(regexp_replace(split_part(phone, '转', 1), '\D', '', 'g'), 11) AS receiver FROM w_bill WHERE in_month(created);
CREATE TEMP MACRO bare(_x) AS rtrim(rtrim(_x::TEXT, '0'), '.');

CREATE OR REPLACE TABLE risk_hit AS
WITH RECURSIVE crowded AS (
  SELECT b.cust_id, b.wb_id, b.created, count(*) AS n, min(e.created) AS since
  FROM bills b JOIN bills e ON e.cust_id = b.cust_id AND e.created > b.created - INTERVAL 1 HOUR AND (e.created, e.wb_id) <= (b.created, b.wb_id) GROUP BY 1, 2, 3 HAVING n >= 3),
bursts AS (
  (FROM crowded QUALIFY row_number() OVER (PARTITION BY cust_id ORDER BY created, wb_id) = 1)
  UNION ALL
  (SELECT c.* FROM bursts b JOIN crowded c ON c.cust_id = b.cust_id AND c.created >= b.created + INTERVAL 6 HOUR
   QUALIFY row_number() OVER (PARTITION BY c.cust_id ORDER BY c.created, c.wb_id) = 1)),
sent AS (SELECT b.cust_id, c.cust_id AS other, wb_id, created FROM bills b JOIN customer c ON receiver = c.phone AND c.cust_id <> b.cust_id)
SELECT cust_id, '集中' AS rule, wb_id, created AS hit_at, 5 * n AS points, (created - since)::TEXT AS evidence FROM bursts
UNION ALL
SELECT cust_id, '空包', wb_id, created, IF(declared > 0, 12, 6), bare(weight) || 'kg/' || coalesce(bare(heaviest), '?')
FROM bills LEFT JOIN (SELECT wb_id, max(weight) AS heaviest FROM scan GROUP BY 1) USING (wb_id) WHERE weight <= 0.1 AND goods <> '文件' OR heaviest * 2 < weight
UNION ALL
SELECT cust_id, '同收', wb_id, created, 4 * len(seen), receiver[:3] || '**' || receiver[8:]
FROM (SELECT *, list(address) OVER (PARTITION BY cust_id, receiver ORDER BY created RANGE INTERVAL 3 DAY PRECEDING) AS seen FROM bills WHERE receiver <> '')
WHERE len(seen) >= 3 AND len(seen) = list_unique(seen)
UNION ALL
SELECT cust_id, '秒签', wb_id, signed, 15, took || '分钟，平均' || div0(total, n)
FROM (SELECT *, mins(created, signed) AS took, sum(took) OVER (PARTITION BY zone_no) - took AS total, count(*) OVER (PARTITION BY zone_no) - 1 AS n FROM bills WHERE in_month(signed))
WHERE 2 * took * n < total
UNION ALL
(SELECT cust_id, '互寄', wb_id, created, 20, '客户' || other FROM sent a WHERE EXISTS (FROM sent b WHERE b.cust_id = a.other AND b.other = a.cust_id)
 QUALIFY row_number() OVER (PARTITION BY cust_id ORDER BY created, wb_id, other) = 1);

CREATE OR REPLACE TABLE risk_customer AS
WITH direct AS (
  SELECT cust_id, div1(sum(eighths), 8) AS scored, printf('%05b', bit_or(1 << (list_position(['集中', '空包', '同收', '秒签', '互寄'], rule) - 1))) AS rule_mask
  FROM (SELECT *, points * (8 >> ((m_last() - hit_at::DATE) // 10)) AS eighths FROM risk_hit QUALIFY rank() OVER (PARTITION BY cust_id, rule ORDER BY eighths DESC) <= 3) GROUP BY 1),
passed AS (SELECT referrer AS cust_id, div1(max(scored), 4) AS part FROM direct JOIN customer USING (cust_id) WHERE referrer IS NOT NULL AND scored >= 20 GROUP BY 1)
SELECT cust_id, own, inherited, rule_mask,
       CASE WHEN signed_on IS NULL THEN NULL WHEN score >= 60 AND rule_mask LIKE '%1%1%' THEN '冻结' WHEN score >= 30 THEN '人工复核' WHEN score >= 10 THEN '观察' END AS action
FROM (SELECT *, coalesce(scored, 0) AS own, coalesce(part, 0) AS inherited, (own + inherited) * IF(signed_on > m_last() - 90, 1.5, 1) AS score
      FROM direct FULL JOIN passed USING (cust_id) LEFT JOIN customer USING (cust_id));
