CREATE TEMP TABLE legs AS
WITH fills AS (
  SELECT f.*, load_kg, sum(litres) OVER (PARTITION BY vehicle_id ORDER BY fill_at, refuel_id) AS upto
  FROM refuel f JOIN vehicle USING (vehicle_id) WHERE fill_at < m_next() AND coalesce(sold_on >= m_first(), true))
SELECT refuel_id, vehicle_id, fill_at, load_kg, odo, lag(odo) OVER w AS prior, upto - lag(upto) OVER w AS litres, row_number() OVER w AS n
FROM fills WHERE coalesce(filled, true) AND odo IS NOT NULL WINDOW w AS (PARTITION BY vehicle_id ORDER BY fill_at, refuel_id);

CREATE OR REPLACE TABLE fuel_leg AS
WITH RECURSIVE rated AS (SELECT *, odo - prior AS km, IF(km > 0, div1(litres * 100, km), NULL) AS rate FROM legs),
norms AS (
  SELECT vehicle_id, n, (14 + load_kg // 1000 * 1.5)::DECIMAL(8,1) AS norm FROM rated WHERE n = 1
  UNION ALL
  SELECT vehicle_id, n + 1, CASE WHEN rate > norm * 1.25 THEN norm + 0.5 WHEN rate >= norm * 0.6 THEN round(norm * 0.75 + rate * 0.25, 1) ELSE norm END
  FROM norms JOIN rated USING (vehicle_id, n))
SELECT refuel_id, vehicle_id, km, litres, rate AS per_100km, norm,
       CASE WHEN rate > norm * 1.25 THEN '偏高' WHEN rate < norm * 0.6 THEN '漏记' ELSE '正常' END AS verdict
FROM rated JOIN norms USING (vehicle_id, n) WHERE km > 0 AND in_month(fill_at);

CREATE OR REPLACE TABLE fuel_alert AS
WITH fills AS (
  SELECT *, quantile_disc(unit, 0.5) OVER (PARTITION BY date_trunc('week', fill_at)) AS usual
  FROM (SELECT *, div2(amount, litres) AS unit FROM refuel WHERE in_month(fill_at)))
SELECT refuel_id, '里程倒退' AS reason, prior || '→' || odo AS detail FROM legs WHERE odo <= prior AND in_month(fill_at)
UNION ALL SELECT refuel_id, '超过油箱', round(litres - tank_l, 1) || '升' FROM fills JOIN vehicle USING (vehicle_id) WHERE litres > tank_l * 1.05
UNION ALL SELECT refuel_id, '单价异常', unit || '/' || usual FROM fills WHERE unit > usual * 1.08
UNION ALL SELECT refuel_id, '无任务', strftime(fill_at, '%-m月%-d日%I点') FROM fills f
WHERE amount >= 600 AND NOT EXISTS (
  FROM trip t WHERE t.vehicle_id = f.vehicle_id AND depart_at < fill_at + INTERVAL 3 HOUR AND coalesce(arrive_at >= fill_at - INTERVAL 3 HOUR, true));

CREATE OR REPLACE TABLE fuel_award AS
WITH saved AS (SELECT vehicle_id, round(sum(norm * km * 0.01 - litres), 1) AS saved_l FROM fuel_leg WHERE verdict <> '漏记' GROUP BY 1),
drivers AS (
  SELECT vehicle_id, driver_id FROM trip WHERE in_month(depart_at) GROUP BY 1, 2
  QUALIFY row_number() OVER (PARTITION BY vehicle_id ORDER BY count(*) DESC, driver_id) = 1)
SELECT *, round(CASE WHEN saved_l <= 0 THEN greatest(saved_l, -200)
                     WHEN vehicle_id NOT IN (SELECT vehicle_id FROM fuel_alert JOIN refuel USING (refuel_id) WHERE reason IN ('里程倒退', '超过油箱'))
                     THEN saved_l * 2.5 END)::INT AS award
FROM saved LEFT JOIN drivers USING (vehicle_id);
