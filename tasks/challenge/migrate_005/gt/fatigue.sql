CREATE TEMP TABLE drive AS
SELECT trip_id, driver_id, t.load_kg, v.load_kg AS max_kg, coalesce(t.km, l.km) AS km, depart_at AS t0, coalesce(arrive_at, depart_at + to_minutes(drive_min)) AS t1
FROM trip t JOIN lane l USING (lane_id) LEFT JOIN vehicle v USING (vehicle_id) WHERE in_month(depart_at);

CREATE OR REPLACE TABLE safety_offence AS
WITH RECURSIVE breaks AS (
  SELECT *, coalesce(t0 > max(t1) OVER (PARTITION BY driver_id ORDER BY t0, trip_id ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW) + INTERVAL 20 MINUTE, true) AS rested FROM drive),
found (driver_id, happened, kind, measure, points) AS (
  SELECT driver_id, min(t0) + INTERVAL 6 HOUR, '连续驾驶', mins(min(t0), max(t1)), 3
  FROM (SELECT *, sum(rested::INT) OVER (PARTITION BY driver_id ORDER BY t0, trip_id) AS stint FROM breaks)
  GROUP BY driver_id, stint HAVING secs(min(t0), max(t1)) > 21600
  UNION ALL
  SELECT a.driver_id, a.t1, '日累计', sum(greatest(mins(greatest(b.t0, a.t1 - INTERVAL 1 DAY), least(a.t1, b.t1)), 0)) AS total, 2
  FROM drive a JOIN drive b USING (driver_id) GROUP BY a.driver_id, a.trip_id, a.t1 HAVING total > 600
  UNION ALL SELECT driver_id, t0, '超速', km * 60 // mins(t0, t1) AS speed, IF(speed >= 108, 6, 1) FROM drive WHERE speed > 90
  UNION ALL SELECT driver_id, t0, '超载', div0((load_kg - max_kg) * 100, max_kg), 1 + (load_kg - max_kg) * 10 // max_kg FROM drive WHERE load_kg > max_kg),
listed AS (
  SELECT driver_id, happened, kind, measure, row_number() OVER w AS seq, points * IF(kind = lag(kind) OVER w, 2, 1) AS scored,
         secs(lag(happened) OVER w, happened) // 259200 AS pardoned
  FROM found WINDOW w AS (PARTITION BY driver_id ORDER BY happened, points DESC, kind, measure)),
run AS (
  SELECT driver_id, seq, scored AS balance FROM listed WHERE seq = 1
  UNION ALL SELECT l.driver_id, l.seq, greatest(IF(balance >= 12, balance % 12 // 2, balance) - pardoned, 0) + scored
  FROM run r JOIN listed l ON l.driver_id = r.driver_id AND l.seq = r.seq + 1)
SELECT driver_id, seq, happened, kind, measure, scored AS points, balance FROM listed JOIN run USING (driver_id, seq);

CREATE OR REPLACE TABLE safety_driver AS
WITH nights AS (
  SELECT driver_id, sum(mins(greatest(t0, cal_day + INTERVAL 2 HOUR), least(t1, cal_day + INTERVAL 5 HOUR))) AS night_min
  FROM drive JOIN w_calendar ON t0 < cal_day + INTERVAL 5 HOUR AND t1 > cal_day + INTERVAL 2 HOUR WHERE in_month(cal_day) GROUP BY 1),
streaks AS (
  SELECT driver_id, max(n) AS longest_streak
  FROM (SELECT driver_id, count(*) AS n FROM (SELECT driver_id, t0::DATE - dense_rank() OVER (PARTITION BY driver_id ORDER BY t0::DATE)::INT AS island FROM drive)
        GROUP BY driver_id, island) GROUP BY 1),
records AS (SELECT driver_id, min(happened::DATE + 1) FILTER (balance >= 12) AS suspended_on, arg_max(balance, seq) AS balance FROM safety_offence GROUP BY 1)
SELECT driver_id, div1(seconds_driven, 3600) AS drive_hours, night_min, longest_streak, suspended_on,
       IF(suspended_on IS NULL, div0(km * (12 - coalesce(balance, 0)), 2400) * 10, NULL) AS bonus
FROM (SELECT driver_id, sum(secs(t0, t1)) AS seconds_driven, sum(km) AS km FROM drive GROUP BY 1)
LEFT JOIN nights USING (driver_id) JOIN streaks USING (driver_id) LEFT JOIN records USING (driver_id);
