CREATE TEMPORARY TABLE calendar AS
SELECT d.cur_date, nvl(h.compare_date, cast(date_sub(d.cur_date, 364) AS STRING)) AS compare_date
FROM (
  SELECT cast(date_sub('${bizdate}', back) AS STRING) AS cur_date
  FROM (SELECT posexplode(split(space(day('${bizdate}') - 1), ' ')) AS (back, blank)) n
) d
LEFT JOIN dim.holiday_align h ON h.cur_date = d.cur_date;

-- One row for each code that a store has had.
CREATE TEMPORARY TABLE store_alias AS
WITH store AS (
  SELECT s.store_code, s.region, s.city, array(s.store_code, p.store_code, pp.store_code) AS codes,
         coalesce(pp.open_date, p.open_date, s.open_date) AS opened
  FROM dim.store s
  LEFT JOIN dim.store p ON p.store_code = s.prev_code
  LEFT JOIN dim.store pp ON pp.store_code = p.prev_code
  LEFT JOIN dim.store successor ON successor.prev_code = s.store_code
  WHERE successor.store_code IS NULL
)
SELECT store_code, region, city, opened, code
FROM store
LATERAL VIEW explode(codes) c AS code
WHERE code IS NOT NULL;

WITH closure AS (
  SELECT upper(trim(translate(store_code, 'ＳＭＫ０１２３４５６７８９', 'SMK0123456789'))) AS code, from_date, to_date,
         if(scope = '全天', '00:00', substr(scope, 1, 5)) AS from_time,
         if(scope = '全天', '24:00', substr(scope, 7, 5)) AS to_time
  FROM dim.store_closure
  WHERE scope <> '夜间'
), closed AS (
  SELECT s.store_code, d.cal_date, c.from_time, c.to_time,
         max(c.to_time) OVER (PARTITION BY s.store_code, d.cal_date ORDER BY c.from_time, c.to_time
                              ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS closed_until
  FROM store_alias s
  JOIN closure c ON c.code = s.code
  JOIN (SELECT explode(array(cur_date, compare_date)) AS cal_date FROM calendar) d
    ON d.cal_date BETWEEN c.from_date AND nvl(c.to_date, '9999')
), shut AS (
  -- A day is lost when its closures, taken in order, reach from midnight to midnight.
  SELECT store_code, cal_date
  FROM closed
  GROUP BY store_code, cal_date
  HAVING max(to_time) = '24:00' AND sum(if(from_time > nvl(closed_until, '00:00'), 1, 0)) = 0
), comparable AS (
  SELECT s.store_code, s.region, s.city, s.code, d.cur_date, d.compare_date
  FROM store_alias s
  JOIN calendar d ON datediff(d.compare_date, s.opened) >= 90
  LEFT JOIN shut c ON c.store_code = s.store_code AND c.cal_date IN (d.cur_date, d.compare_date)
  WHERE c.store_code IS NULL
), slip AS (
  -- The cash audits show that one till's sales are already net of returns.
  SELECT store_code, sale_date, sale_amt - if(pos_model = '云台', 0, nvl(return_amt, 0)) AS amt
  FROM (
    SELECT *, row_number() OVER (PARTITION BY store_code, slip_no ORDER BY version DESC) AS nth
    FROM ods.store_daily_close
  ) v
  WHERE nth = 1 AND channel IN ('堂食', '外卖')
), side AS (
  SELECT comparable.*, pos, sale_date
  FROM comparable LATERAL VIEW posexplode(array(cur_date, compare_date)) sides AS pos, sale_date
)
INSERT OVERWRITE TABLE dws.store_comparable_sales
SELECT d.store_code, d.region, d.city, count(DISTINCT d.cur_date),
       nvl(sum(if(d.pos = 0, t.amt, 0)), 0), nvl(sum(if(d.pos = 1, t.amt, 0)), 0)
FROM side d
LEFT JOIN slip t ON t.sale_date = d.sale_date AND t.store_code = d.code
GROUP BY d.store_code, d.region, d.city;

INSERT OVERWRITE TABLE ads.same_store_growth
SELECT nvl(region, '合计'), nvl(city, '合计'), count(*), sum(if(cur_amt > compare_amt, 1, 0)),
       sum(cur_amt), sum(compare_amt),
       round(cast(sum(cur_amt) AS DOUBLE) / sum(compare_amt) - 1, 4)
FROM dws.store_comparable_sales
GROUP BY region, city WITH ROLLUP;
