WITH calendar AS (
  SELECT d.cur_date, nvl(h.compare_date, cast(date_sub(d.cur_date, 364) AS STRING)) AS compare_date
  FROM (SELECT explode(cast(sequence(trunc('${bizdate}', 'MM'), to_date('${bizdate}')) AS ARRAY<STRING>)) AS cur_date) d
  LEFT JOIN dim.holiday_align h ON h.cur_date = d.cur_date
), store AS (
  SELECT s.store_code, s.region, s.city, array(s.store_code, p.store_code, pp.store_code) AS codes,
         coalesce(pp.open_date, p.open_date, s.open_date) AS opened
  FROM dim.store s
  LEFT JOIN dim.store p ON p.store_code = s.prev_code
  LEFT JOIN dim.store pp ON pp.store_code = p.prev_code
  LEFT ANTI JOIN dim.store successor ON successor.prev_code = s.store_code
), closure AS (
  SELECT upper(trim(translate(store_code, 'ＳＭＫ０１２３４５６７８９', 'SMK0123456789'))) AS store_code, from_date, to_date,
         split(if(scope = '全天', '00:00-24:00', scope), '-') AS hours
  FROM dim.store_closure
  WHERE scope <> '夜间'
), shut AS (
  -- A day is lost when its closures, taken in order, reach from midnight to midnight.
  SELECT s.store_code, d.day,
         aggregate(sort_array(collect_list(c.hours)), '00:00',
                   (reach, h) -> if(h[0] <= reach, greatest(reach, h[1]), reach)) = '24:00' AS all_day
  FROM store s
  JOIN closure c ON array_contains(s.codes, c.store_code)
  JOIN (SELECT explode(array(cur_date, compare_date)) AS day FROM calendar) d
    ON d.day BETWEEN c.from_date AND nvl(c.to_date, '9999')
  GROUP BY s.store_code, d.day
), comparable AS (
  SELECT s.store_code, s.region, s.city, s.codes, d.cur_date, d.compare_date
  FROM store s
  JOIN calendar d ON datediff(d.compare_date, s.opened) >= 90
  LEFT ANTI JOIN shut c ON c.store_code = s.store_code AND c.all_day AND c.day IN (d.cur_date, d.compare_date)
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
LEFT JOIN slip t ON t.sale_date = d.sale_date AND array_contains(d.codes, t.store_code)
GROUP BY d.store_code, d.region, d.city;

INSERT OVERWRITE TABLE ads.same_store_growth
SELECT nvl(region, '合计'), nvl(city, '合计'), count(*), count_if(cur_amt > compare_amt), sum(cur_amt), sum(compare_amt),
       round(cast(sum(cur_amt) AS DOUBLE) / sum(compare_amt) - 1, 4)
FROM dws.store_comparable_sales
GROUP BY region, city WITH ROLLUP;
