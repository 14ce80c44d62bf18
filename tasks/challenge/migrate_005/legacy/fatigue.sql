-- 司机安全：查疲劳驾驶和超速超载，按违规先后记分，满 12 分停驾。
CREATE TABLE safety_offence (
  driver_id int, seq int, happened timestamp, kind text, measure int, points int, balance int, PRIMARY KEY (driver_id, seq));
CREATE TABLE safety_driver (
  driver_id int PRIMARY KEY, drive_hours numeric(6,1), night_min int, longest_streak int, suspended_on date, bonus int);

-- 没打到站卡的，按线路的标准时长算
CREATE TEMP TABLE drive AS
SELECT t.trip_id, t.driver_id, t.load_kg, v.load_kg AS max_kg, coalesce(t.km, l.km) AS km,
       tsrange(t.depart_at, coalesce(t.arrive_at, t.depart_at + l.drive_min * interval '1 min')) AS span
  FROM trip t JOIN lane l USING (lane_id) LEFT JOIN vehicle v USING (vehicle_id)
 WHERE in_month(t.depart_at);
CREATE TEMP TABLE offence (driver_id int, happened timestamp, kind text, measure int, points int);

-- 中间休息不到 20 分钟的算连续驾驶，连续不得超过 6 小时
INSERT INTO offence
SELECT driver_id, lower(stint) + interval '6 hours', '连续驾驶', mins(lower(stint), upper(stint)) - 20, 3
  FROM (SELECT driver_id, unnest(range_agg(tsrange(lower(span), upper(span) + interval '20 min'))) AS stint
          FROM drive GROUP BY driver_id) stints
 WHERE upper(stint) - lower(stint) > interval '6 hours 20 min';

-- 到站前的 24 小时里，累计不得超过 10 小时
INSERT INTO offence
SELECT a.driver_id, upper(a.span), '日累计', sum(mins(lower(b.span * w.day_before), upper(b.span * w.day_before))), 2
  FROM drive a
 CROSS JOIN LATERAL (SELECT tsrange(upper(a.span) - interval '1 day', upper(a.span)) AS day_before) w
  JOIN drive b ON b.driver_id = a.driver_id AND b.span && w.day_before
 GROUP BY a.trip_id, a.driver_id, a.span
HAVING sum(mins(lower(b.span * w.day_before), upper(b.span * w.day_before))) > 600;

INSERT INTO offence
SELECT driver_id, lower(span), '超速', speed, CASE WHEN speed >= 108 THEN 6 ELSE 1 END
  FROM (SELECT *, km * 60 / nullif(mins(lower(span), upper(span)), 0) AS speed FROM drive) d
 WHERE speed > 90
UNION ALL
SELECT driver_id, lower(span), '超载', (load_kg - max_kg) * 100.0 / max_kg, 1 + (load_kg - max_kg) * 10 / max_kg
  FROM drive
 WHERE load_kg > max_kg;

DO $$
DECLARE
  v_driver int;
  r record;
  v_seq int;
  v_balance int;
  v_points int;
  v_last timestamp;
  v_last_kind text;
  v_suspended date;
  v_night int;
  v_streak int;
BEGIN
  FOR v_driver IN SELECT DISTINCT driver_id FROM drive LOOP
    v_seq := 0;
    v_balance := 0;
    v_last := NULL;
    v_last_kind := NULL;
    v_suspended := NULL;
    FOR r IN SELECT * FROM offence WHERE driver_id = v_driver ORDER BY happened, points DESC, kind, measure LOOP
      -- 每三天没有违规消一分；连着犯同一种的加倍
      v_balance := greatest(v_balance - extract(day FROM r.happened - v_last)::int / 3, 0);
      v_points := r.points << (r.kind IS NOT DISTINCT FROM v_last_kind)::int;
      v_balance := v_balance + v_points;
      v_seq := v_seq + 1;
      INSERT INTO safety_offence VALUES (v_driver, v_seq, r.happened, r.kind, r.measure, v_points, v_balance);
      IF v_balance >= 12 THEN
        v_suspended := coalesce(v_suspended, r.happened::date + 1);
        v_balance := v_balance % 12 / 2;
      END IF;
      v_last := r.happened;
      v_last_kind := r.kind;
    END LOOP;

    -- 凌晨两点到五点的驾驶时间
    SELECT sum(mins(lower(span * night), upper(span * night))) INTO v_night
      FROM drive, generate_series(m_first()::timestamp, m_last(), '1 day') AS d, tsrange(d + '2 hours', d + '5 hours') AS night
     WHERE driver_id = v_driver;
    -- 最多连续出车几天
    SELECT max(n) INTO v_streak
      FROM (SELECT count(*) AS n
              FROM (SELECT d - dense_rank() OVER (ORDER BY d)::int AS island
                      FROM (SELECT lower(span)::date AS d FROM drive WHERE driver_id = v_driver) days) islands
             GROUP BY island) runs;
    INSERT INTO safety_driver
    SELECT v_driver, extract(epoch FROM sum(upper(span) - lower(span))) / 3600, v_night, v_streak, v_suspended,
           CASE WHEN v_suspended IS NULL THEN round(sum(km) * 0.05 * (12 - v_balance) / 12, -1) END
      FROM drive WHERE driver_id = v_driver;
  END LOOP;
END $$;
