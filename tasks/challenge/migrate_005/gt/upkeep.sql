CREATE TEMP TABLE services AS FROM (VALUES
  ('小保', 15000, 6, 1.5, 680, NULL), ('大保', 60000, 18, 4, 2350, '小保'), ('轮胎', 80000, NULL, 2, 5200, '换位'),
  ('换位', 20000, NULL, 0.5, 120, NULL), ('刹车', 45000, 24, 2.5, 1460, NULL), ('年检', NULL, 12, 3, 400, NULL)
) t(item, every_km, every_months, labour, fee, includes);

CREATE OR REPLACE TABLE upkeep_due AS
WITH RECURSIVE cars AS (FROM vehicle WHERE bought <= m_last() AND sold_on IS NULL),
seen AS (FROM refuel WHERE fill_at < m_next() AND odo > 0 QUALIFY row_number() OVER (PARTITION BY vehicle_id ORDER BY odo DESC, fill_at) = 1),
usage AS (
  SELECT vehicle_id, (odo + coalesce(sum(km) FILTER (depart_at > fill_at), 0))::INT AS odo, (sum(km) FILTER (depart_at >= m_next() - 28) // 28)::INT AS daily_km
  FROM cars LEFT JOIN seen USING (vehicle_id) LEFT JOIN (FROM trip WHERE arrive_at < m_next()) USING (vehicle_id) GROUP BY vehicle_id, seen.odo),
dates AS (
  SELECT vehicle_id, item, bought, every_months, bought AS d FROM cars, services WHERE every_months IS NOT NULL
  UNION ALL SELECT * REPLACE ((d + to_months(every_months // IF(d - bought >= 1825, 2, 1)))::DATE AS d) FROM dates WHERE d <= m_last())
SELECT vehicle_id, item, odo, daily_km, least(by_km, d) AS due, IF(by_km < d, '里程', '时间') AS cause
FROM (SELECT *, m_last() + (every_km - odo % every_km) // daily_km AS by_km FROM usage, services) LEFT JOIN (FROM dates WHERE d > m_last()) USING (vehicle_id, item);

CREATE OR REPLACE TABLE upkeep_visit AS
WITH RECURSIVE bundled AS (
  SELECT *, min(due) OVER (PARTITION BY vehicle_id) AS wanted FROM upkeep_due JOIN services USING (item) QUALIFY wanted <= m_last() + 45 AND due <= wanted + 30),
visits AS (
  SELECT vehicle_id, site_id, wanted, string_agg(item, '+' ORDER BY fee DESC) AS items, round(least(sum(labour), 8))::INT AS hours,
         sum(fee)::INT * IF(count(*) > 1, 0.9, 1) * IF(load_kg >= 8000, 1.2, 1) AS quote
  FROM bundled b JOIN vehicle USING (vehicle_id) WHERE NOT EXISTS (FROM bundled g WHERE g.vehicle_id = b.vehicle_id AND g.includes = b.item) GROUP BY 1, 2, 3, load_kg),
queue AS (
  SELECT vehicle_id, site_id, hours, row_number() OVER (ORDER BY hours DESC, wanted, vehicle_id) AS n,
         list({'d': cal_day, 'bay': bay, 'site': site_id, 'h': hours} ORDER BY cal_day > wanted, abs(cal_day - wanted), bay) AS slots
  FROM visits JOIN w_calendar ON cal_day BETWEEN wanted - 7 AND wanted + 23 CROSS JOIN (VALUES (1), (2)) b(bay)
  WHERE cal_day >= m_next() AND working AND dayofweek(cal_day) IN (2, 5) GROUP BY 1, 2, 3, wanted),
run AS (
  SELECT 0 AS n, 0 AS vehicle_id, []::STRUCT(d DATE, bay INT, site INT, h INT)[] AS taken
  UNION ALL
  SELECT q.n, q.vehicle_id, taken || [[s FOR s IN slots IF len([t FOR t IN taken IF t.d = s.d AND t.site = s.site]) = 0
                                       AND coalesce(list_sum([t.h FOR t IN taken IF t.d = s.d AND t.bay = s.bay]), 0) + s.h <= 8][1]]
  FROM run r JOIN queue q ON q.n = r.n + 1)
SELECT vehicle_id, wanted, taken[-1].d AS booked, taken[-1].bay AS bay, items, hours, quote FROM visits LEFT JOIN run USING (vehicle_id);
