CREATE TEMP TABLE docs AS
SELECT wb_id, wb_no, created, extra::JSON AS doc, upper(doc ->> '$.buyer.id') AS buyer FROM waybill WHERE in_month(created) AND json_exists(extra, '$.items');
CREATE TEMP MACRO field(_item, _doc, _key) AS json_extract_string(IF(json_exists(_item, _key), _item, json_extract(_doc, '$.defaults')), _key);

CREATE TEMP TABLE entries AS
WITH listed AS (SELECT *, IF(json_type(doc, '$.items') = 'OBJECT', [json_extract(doc, '$.items')], json_extract(doc, '$.items[*]')) AS items FROM docs),
parsed AS (
  SELECT wb_id, line_no, coalesce(e ->> '$.name.zh', e ->> '$.name.en', e ->> '$.name') AS item, rpad(replace(field(e, doc, '$.hs'), '.', ''), 6, '0') AS hs,
         round(coalesce(field(e, doc, '$.qty')::DECIMAL(6,2), 1))::INT AS qty,
         fen(field(e, doc, '$.price')::DECIMAL(9,2) * CASE upper(field(e, doc, '$.ccy')) WHEN 'USD' THEN 7.1 WHEN 'HKD' THEN 0.915 WHEN 'JPY' THEN 0.0475 ELSE 1 END) AS unit
  FROM (SELECT *, unnest(items) AS e, generate_subscripts(items, 1) AS line_no FROM listed) WHERE line_no = 1 OR json_extract(e, '$.gift')::TEXT IS DISTINCT FROM 'true')
SELECT * EXCLUDE (unit), unit * qty AS value_cny,
       CASE WHEN hs IS NULL OR unit IS NULL THEN NULL WHEN hs[:2] IN ('04', '19', '85') OR hs[:4] = '2202' THEN 0.13 WHEN hs[:2] = '49' THEN 0.091
            WHEN hs[:2] = '22' OR hs[:4] = '3304' AND unit >= 300 OR hs[:2] = '91' AND unit >= 1000 THEN 0.5 ELSE 0.2 END AS rate,
       fen(value_cny * coalesce(rate, 0.5)) AS tax
FROM parsed;

CREATE OR REPLACE TABLE customs_bill AS
WITH RECURSIVE bills AS (
  SELECT *, coalesce(buyer, '#' || wb_id) AS who, row_number() OVER (PARTITION BY who ORDER BY created, wb_id) AS n,
         CASE WHEN buyer IS NULL THEN '缺少实名' WHEN pieces IS NULL THEN '清单为空' WHEN worth > 2000 AND pieces > 1 THEN '超过限值' END AS refusal
  FROM docs LEFT JOIN (SELECT wb_id, sum(qty) AS pieces, sum(value_cny) AS worth, sum(tax) AS duty, list(line_no ORDER BY line_no) FILTER (rate IS NULL) AS unclear
                       FROM entries GROUP BY 1) USING (wb_id)),
run AS (
  SELECT DISTINCT who, 0 AS n, '' AS status, fen(3000) AS lowest, fen(3000) AS quota_left FROM bills
  UNION ALL
  SELECT b.who, b.n, coalesce(refusal, IF(worth > lowest, '额度不足', '放行')) AS verdict, lowest - IF(verdict = '放行', coalesce(worth, 0), 0), lowest - IF(verdict = '放行', worth, 0)
  FROM run r JOIN bills b ON b.who = r.who AND b.n = r.n + 1)
SELECT wb_id, buyer, worth AS value_cny, IF(status = '放行', IF(duty <= 50, 0, duty), NULL) AS tax, quota_left,
       json_merge_patch('{}', json_object('no', wb_no, 'status', status, 'unclear', unclear, 'lastTag', doc ->> '$.tags[#-1]',
                        'payer', IF(tax > 0, IF(list_contains(doc ->> '$.tags[*]', '包税'), '寄方', '收方'), NULL))) AS receipt
FROM bills JOIN run USING (who, n);

CREATE OR REPLACE TABLE customs_line AS
SELECT e.* REPLACE (IF(b.tax = 0, 0, e.tax) AS tax) FROM entries e JOIN customs_bill b USING (wb_id) WHERE (receipt ->> 'status') NOT IN ('缺少实名', '超过限值');
