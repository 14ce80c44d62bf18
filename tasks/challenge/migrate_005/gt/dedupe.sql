CREATE TEMP TABLE keyed AS
WITH plain AS (
  SELECT *, upper(trim(tax_no)) AS code, nullif(right(regexp_replace(phone, '\D', '', 'g'), 8), '') AS tail, '0123456789ABCDEFGHJKLMNPQRTUWXY' AS chars,
         regexp_replace(regexp_replace(regexp_replace(cust_name, '[(（].*[)）]|\s', '', 'g'), '^(杭州|南京|广州|成都|武汉|上海)市?', ''), '(有限|责任|股份|公司|商行|店)+$', '') AS trade
  FROM customer)
SELECT cust_id, cust_name, site_id, hub_id, signed_on, terms, credit, trade, coalesce(bills, 0) AS bills, IF(count(*) OVER (PARTITION BY tail) < 4, tail, NULL) AS phone,
       IF(length(code) = 18 AND code[18] = chars[(31 - list_sum([(strpos(chars, code[i]) - 1) * ((3 ** (i - 1))::BIGINT % 31) FOR i IN range(1, 18)])::INT % 31) % 31 + 1], code, NULL) AS tax,
       [trade[i:i + 1] FOR i IN range(1, length(trade))] AS grams
FROM plain LEFT JOIN w_hub USING (site_id) LEFT JOIN (SELECT cust_id, count(*) AS bills FROM waybill WHERE created < m_next() GROUP BY 1) USING (cust_id);

CREATE OR REPLACE TABLE dup_pair AS
SELECT cust_a, cust_b, least(points, 100) AS score, nullif(concat_ws('+', IF(same_tax, '税号', NULL), IF(alike >= 50, '名称' || alike, NULL)), '') || IF(same_phone, '+电话', '') AS reasons
FROM (SELECT a.cust_id AS cust_a, b.cust_id AS cust_b, a.tax = b.tax AS same_tax, a.phone = b.phone AS same_phone,
             200 * len(list_intersect(a.grams, b.grams)) // greatest(length(a.trade) + length(b.trade) - 2, 1) AS alike,
             (alike * 55 + 50) // 100 // IF(NOT same_tax, 2, 1) + IF(same_tax, 60, 0) + IF(same_phone, 35, 0) + IF(a.site_id = b.site_id, 10, 0) AS points
      FROM keyed a JOIN keyed b ON a.cust_id < b.cust_id WHERE a.tax = b.tax OR a.phone = b.phone OR a.trade[:2] = b.trade[:2])
WHERE points >= 45;

CREATE OR REPLACE TABLE dup_group AS
WITH RECURSIVE linked AS (
  SELECT cust_id, cust_id AS other FROM keyed
  UNION SELECT cust_id, cust_a + cust_b - other FROM linked JOIN dup_pair ON other IN (cust_a, cust_b) AND score >= 55),
grouped AS (SELECT *, count(tax) OVER (PARTITION BY label, tax) AS votes FROM keyed JOIN (SELECT cust_id, min(other) AS label FROM linked GROUP BY 1) USING (cust_id))
SELECT first(cust_id ORDER BY terms = '月结' DESC, credit DESC NULLS FIRST, bills DESC, cust_id) AS master_id, list(cust_id ORDER BY signed_on, cust_id) AS members,
       first(cust_name ORDER BY strlen(cust_name) DESC, cust_id) AS best_name, first(tax ORDER BY votes DESC, tax DESC) AS tax_no,
       string_agg(DISTINCT terms, '/' ORDER BY terms) AS terms, fen(max(credit) + (sum(credit) - max(credit)) * 0.3) AS credit,
       CASE WHEN count(DISTINCT tax) > 1 THEN '税号不一' WHEN count(DISTINCT hub_id) > 1 THEN '跨分拨' END AS conflict
FROM grouped GROUP BY label HAVING count(*) > 1;
