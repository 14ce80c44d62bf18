CREATE TEMP TABLE offers AS
SELECT *, coalesce(valid_to, valid_from + 30) AS last_day, coalesce(TRY_CAST(split_part(offer, '×', 2) AS INT), 1) AS uses, split_part(offer, '×', 1) AS face,
       regexp_extract_all(face, '[0-9.]+')::DECIMAL(7,2)[] AS x,
       CASE WHEN face LIKE '每满%' THEN '每满减' WHEN face LIKE '%减%' THEN '满减' WHEN face LIKE '%折%' THEN '折扣' ELSE face END AS kind
FROM coupon;

CREATE OR REPLACE TABLE coupon_use AS
WITH RECURSIVE options AS (
  SELECT wb_id, cust_id, created, coupon_id, uses, last_day, o.product,
         CASE WHEN kind = '每满减' THEN least((freight * 100)::INT // (x[1] * 100)::INT, 4) * x[2]
              WHEN face LIKE '立减%' THEN IF(freight > x[1], x[1], NULL) WHEN kind = '满减' THEN IF(freight >= x[1], x[2], NULL)
              WHEN kind = '折扣' THEN least(floor(freight * (10 - x[1])) * 0.1, x[2]) WHEN kind = '免首重' THEN least(cheapest, freight - 1) END AS saved
  FROM waybill w JOIN offers o USING (cust_id) LEFT JOIN (SELECT product, min(first_fee) AS cheapest FROM price GROUP BY 1) p ON p.product = w.product
  WHERE in_month(created) AND coalesce(cod, 0) = 0 AND created BETWEEN valid_from AND last_day AND coalesce(contains(o.product, w.product), true) AND saved > 0),
bills AS (
  SELECT wb_id, cust_id, created, wb_id IN (SELECT wb_id FROM scan WHERE op = '退回') AS returned, row_number() OVER (PARTITION BY cust_id ORDER BY created, wb_id) AS n,
         list({'id': coupon_id, 'uses': uses, 'saved': fen(saved)} ORDER BY saved DESC, last_day, product, coupon_id) AS ranked
  FROM options GROUP BY 1, 2, 3),
run AS (
  SELECT DISTINCT cust_id, 0 AS n, 0 AS wb_id, NULL::INT AS coupon_id, fen(0) AS saved, 0 AS passed_over, []::INT[] AS spent, NULL::DATE AS used_on FROM bills
  UNION ALL
  SELECT cust_id, n, wb_id, usable[1].id, usable[1].saved, len(usable) - 1, IF(len(usable) = 0 OR returned, spent, spent || [usable[1].id]), IF(len(usable) = 0, used_on, created::DATE)
  FROM (SELECT b.*, spent, used_on, [c FOR c IN ranked IF len([s FOR s IN spent IF s = c.id]) < c.uses AND used_on IS DISTINCT FROM created::DATE] AS usable
        FROM run r JOIN bills b ON b.cust_id = r.cust_id AND b.n = r.n + 1))
SELECT wb_id, coupon_id, saved, passed_over FROM run WHERE coupon_id IS NOT NULL;

CREATE OR REPLACE TABLE coupon_state AS
SELECT coupon_id, last_day, uses - coalesce(spent, 0) AS uses_left,
       CASE WHEN uses_left = 0 THEN '用完' WHEN valid_from > m_last() THEN '未生效' WHEN last_day < m_next() THEN '过期'
            WHEN last_day - m_next() < 7 THEN '将过期' ELSE '可用' END AS state
FROM offers LEFT JOIN (SELECT coupon_id, count(*) AS spent FROM coupon_use WHERE wb_id NOT IN (SELECT wb_id FROM scan WHERE op = '退回') GROUP BY 1) USING (coupon_id);

CREATE OR REPLACE TABLE coupon_effect AS
SELECT coalesce(k, '合计') AS kind, IF(grouping(p) = 1, '小计', p) AS product, count(DISTINCT coupon_id) AS issued, count(wb_id) AS used, sum(saved) AS saved,
       lpad(div1(100 * count(DISTINCT coupon_id) FILTER (wb_id IS NOT NULL), issued)::TEXT, 6, ' ') || '%' AS use_rate
FROM (SELECT coupon_id, kind AS k, product AS p FROM offers WHERE valid_from <= m_last()) LEFT JOIN coupon_use USING (coupon_id) GROUP BY ROLLUP (k, p);
