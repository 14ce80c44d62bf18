-- 车辆保养：按里程或时间推算各项目的到期日，合并成进厂计划，排进修理厂的工位。
CREATE TABLE upkeep_due (vehicle_id int, item text, odo int, daily_km int, due date, cause text, PRIMARY KEY (vehicle_id, item));
CREATE TABLE upkeep_visit (vehicle_id int PRIMARY KEY, wanted date, booked date, bay int, items text, hours int, quote numeric(8,2));

CREATE TEMP TABLE upkeep_item (item text, every_km int, every_months int, hours numeric, fee numeric, includes text);
INSERT INTO upkeep_item VALUES
  ('小保', 15000, 6, 1.5, 680, NULL),
  ('大保', 60000, 18, 4, 2350, '小保'),
  ('轮胎', 80000, NULL, 2, 5200, '换位'),
  ('换位', 20000, NULL, 0.5, 120, NULL),
  ('刹车', 45000, 24, 2.5, 1460, NULL),
  ('年检', NULL, 12, 3, 400, NULL);

DO $$
DECLARE
  v vehicle;
  r record;
  v_read record;
  v_odo int;
  v_daily int;
  v_by_km date;
  v_by_time date;
BEGIN
  FOR v IN SELECT * FROM vehicle WHERE bought <= m_last() AND sold_on IS NULL LOOP
    -- 现在的里程：加油时抄到的最大读数，加上那之后跑的趟次
    SELECT odo, fill_at INTO v_read FROM refuel
     WHERE vehicle_id = v.vehicle_id AND fill_at < m_next() AND odo > 0 ORDER BY odo DESC, fill_at LIMIT 1;
    SELECT v_read.odo + coalesce(sum(km) FILTER (WHERE depart_at > v_read.fill_at), 0),
           sum(km) FILTER (WHERE depart_at >= m_next() - 28) / 28
      INTO v_odo, v_daily
      FROM trip WHERE vehicle_id = v.vehicle_id AND arrive_at < m_next();

    FOR r IN SELECT * FROM upkeep_item LOOP
      v_by_km := m_last() + (r.every_km - v_odo % r.every_km) / nullif(v_daily, 0);
      v_by_time := NULL;
      IF r.every_months IS NOT NULL THEN
        v_by_time := v.bought;
        WHILE v_by_time <= m_last() LOOP
          -- 车龄满五年的，周期减半
          v_by_time := v_by_time + make_interval(months => r.every_months / CASE WHEN v_by_time - v.bought >= 1825 THEN 2 ELSE 1 END);
        END LOOP;
      END IF;
      INSERT INTO upkeep_due
      VALUES (v.vehicle_id, r.item, v_odo, v_daily, least(v_by_km, v_by_time), CASE WHEN v_by_km < v_by_time THEN '里程' ELSE '时间' END);
    END LOOP;
  END LOOP;
END $$;

-- 45 天内有项目到期的车进厂，顺便做此后 30 天内到期的；大项里含的小项不另做。两项以上九折，重车加两成
WITH bundled AS (
  SELECT * FROM (SELECT vehicle_id, item, due, min(due) OVER (PARTITION BY vehicle_id) AS wanted FROM upkeep_due) d
    JOIN upkeep_item USING (item)
   WHERE wanted <= m_last() + 45 AND due <= wanted + 30
)
INSERT INTO upkeep_visit (vehicle_id, wanted, items, hours, quote)
SELECT vehicle_id, wanted, string_agg(item, '+' ORDER BY fee DESC), least(sum(hours), 8),
       sum(fee) * CASE WHEN count(*) > 1 THEN 0.9 ELSE 1 END * CASE WHEN load_kg >= 8000 THEN 1.2 ELSE 1 END
  FROM bundled b JOIN vehicle USING (vehicle_id)
 WHERE NOT EXISTS (SELECT FROM bundled big WHERE big.vehicle_id = b.vehicle_id AND big.includes = b.item)
 GROUP BY vehicle_id, wanted, load_kg;

-- 修理厂只在工作日里的周二、周五接我们的车，两个工位各八小时。先往前找一周，再往后顺延；同一机构一天只送一辆
DO $$
DECLARE
  r record;
  v_day date;
  v_bay int;
BEGIN
  FOR r IN SELECT u.*, v.site_id FROM upkeep_visit u JOIN vehicle v USING (vehicle_id) ORDER BY hours DESC, wanted, vehicle_id LOOP
    <<search>>
    FOR i IN 0 .. 30 LOOP
      v_day := r.wanted + CASE WHEN i <= 7 THEN -i ELSE i - 7 END;
      CONTINUE WHEN v_day < m_next() OR extract(dow FROM v_day) NOT IN (2, 5) OR NOT is_workday(v_day);
      PERFORM FROM upkeep_visit JOIN vehicle USING (vehicle_id) WHERE booked = v_day AND site_id = r.site_id;
      CONTINUE WHEN FOUND;
      FOREACH v_bay IN ARRAY ARRAY[1, 2] LOOP
        IF (SELECT coalesce(sum(hours), 0) FROM upkeep_visit WHERE booked = v_day AND bay = v_bay) + r.hours <= 8 THEN
          UPDATE upkeep_visit SET booked = v_day, bay = v_bay WHERE vehicle_id = r.vehicle_id;
          EXIT search;
        END IF;
      END LOOP;
    END LOOP;
  END LOOP;
END $$;
