CREATE OR REPLACE TABLE addr_clean AS
WITH parsed AS (
  SELECT wb_id, phone AS typed, province AS served,
         regexp_replace(translate(address, '０１２３４５６７８９（）－ ，', '0123456789()-'), '\(.*?\)', '') AS t0,
         nullif(regexp_extract(t0, '^(浙江|江苏|广东|四川|湖北|上海)'), '') AS named, IF(named IS NULL, t0, ltrim(t0[3:], '省市')) AS t1
  FROM waybill JOIN site ON site_id = to_site WHERE in_month(created)),
towns AS (SELECT *, regexp_extract(t1, '^.{2,3}市') AS town, t1[length(town) + 1:] AS t2 FROM parsed),
areas AS (SELECT *, regexp_extract(t2, '^.{1,4}(区|县)') AS area, t2[length(area) + 1:] AS t3 FROM towns),
streets AS (
  SELECT *, regexp_extract(t3, '^(.+(?:路|街|大道))([0-9零〇一二三四五六七八九十百两]+)号(.*)$', ['road', 'house', 'tail']) AS m,
         regexp_replace(regexp_replace(split_part(typed, '转', 1), '\D', '', 'g'), '^(00)?86', '') AS digits
  FROM areas),
numbered AS (
  SELECT *, regexp_extract(translate(m.house, '零〇一二三四五六七八九两', '00123456789'), '^(?:(\d*)百)?(?:(\d*)(十))?(\d*)$', ['h', 't', 'ten', 'u']) AS n
  FROM streets)
SELECT wb_id, coalesce(named, served) AS province, IF(province = '上海', '上海市', nullif(town, '')) AS city, nullif(area, '') AS district,
       nullif(m.road, '') AS road,
       IF(road IS NULL, NULL, ('0' || n.h)::INT * 100 + IF(n.ten = '', 0, greatest(('0' || n.t)::INT, 1) * 10) + ('0' || n.u)::INT) AS house_no,
       IF(road IS NULL, t3, nullif(upper(trim(m.tail, '-')), '')) AS rest,
       CASE WHEN regexp_full_match(digits, '1[3-9]\d{9}') THEN digits[:3] || '****' || digits[8:] || coalesce('#' || nullif(split_part(typed, '转', 2), ''), '')
            WHEN digits LIKE '0%' THEN rpad(left(digits, -4), length(digits)::INT, '*') END AS phone,
       CASE WHEN named IS NULL THEN 90 WHEN named = served THEN 100 ELSE 60 END // IF(road IS NULL, 3, 1)
         - 5 * (4 - list_count([city, district, rest, phone])) AS quality
FROM numbered;

CREATE TEMP MACRO span(_low, _high) AS coalesce('[' || _low || ',' || (_high + 1) || ')', '(,)');
CREATE OR REPLACE TABLE addr_road AS
SELECT to_site AS site_id, road, count(*) AS bills,
       span(min(house_no) FILTER (house_no % 2 = 1), max(house_no) FILTER (house_no % 2 = 1)) AS odd_range,
       span(min(house_no) FILTER (house_no % 2 = 0), max(house_no) FILTER (house_no % 2 = 0)) AS even_range
FROM addr_clean JOIN waybill USING (wb_id) WHERE road IS NOT NULL AND quality >= 60 GROUP BY 1, 2 HAVING count(DISTINCT house_no) > 1;
