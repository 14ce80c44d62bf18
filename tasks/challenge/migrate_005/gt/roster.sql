CREATE TEMP TABLE shifts AS
WITH typed AS (
  SELECT duty_id, staff_id, site_id, base_pay, least(start_at, end_at) AS a, greatest(start_at, coalesce(end_at, start_at + INTERVAL 8 HOUR)) AS b
  FROM duty JOIN staff USING (staff_id) WHERE post = '分拣员' AND coalesce(start_at::DATE <= left_on, true) AND a < b),
marked AS (SELECT *, coalesce(a > max(b) OVER (PARTITION BY staff_id ORDER BY a, duty_id ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW), true) AS fresh FROM typed)
SELECT staff_id, site_id, base_pay, min(a) AS t0, max(b) AS t1
FROM (SELECT *, sum(fresh::INT) OVER (PARTITION BY staff_id ORDER BY a, duty_id) AS spell FROM marked) GROUP BY 1, 2, 3, spell;

CREATE OR REPLACE TABLE roster_gap AS
WITH RECURSIVE idle AS (
  SELECT site_id, max(t1) OVER w AS a, lead(t0) OVER w AS b FROM shifts WINDOW w AS (PARTITION BY site_id ORDER BY t0, staff_id)
  UNION ALL SELECT site_id, NULL, min(t0) FROM shifts GROUP BY 1),
holes AS (
  SELECT site_id, greatest(a, cal_day + INTERVAL 14 HOUR) AS gap_from, least(b, cal_day + to_hours(IF(working, 25, 20))) AS gap_to
  FROM idle, w_calendar WHERE in_month(cal_day) AND secs(gap_from, gap_to) > 1800),
gaps AS (
  SELECT *, (SELECT count(DISTINCT wb_id) FROM scan s WHERE s.site_id = h.site_id AND op = '到达' AND scan_at >= gap_from AND scan_at < gap_to) AS arrivals FROM holes h),
offers AS (
  SELECT site_id, gap_from, list(staff_id ORDER BY base_pay, staff_id) AS free, row_number() OVER (PARTITION BY site_id ORDER BY gap_from) AS n
  FROM gaps JOIN staff e USING (site_id) WHERE arrivals > 0 AND post = '分拣员' AND gap_from >= hired AND left_on IS NULL
    AND NOT EXISTS (FROM shifts h WHERE h.staff_id = e.staff_id AND t0 < gap_to + INTERVAL 4 HOUR AND t1 > gap_from - INTERVAL 4 HOUR) GROUP BY 1, 2),
run AS (
  SELECT DISTINCT site_id, 0 AS n, []::INT[] AS picked FROM offers
  UNION ALL
  SELECT site_id, n, picked || [free[list_position(turns, list_min(turns))]]
  FROM (SELECT o.*, picked, [len([p FOR p IN picked IF p = e]) FOR e IN free] AS turns FROM run r JOIN offers o ON o.site_id = r.site_id AND o.n = r.n + 1))
SELECT gaps.*, picked[-1] AS stand_in FROM gaps LEFT JOIN offers USING (site_id, gap_from) LEFT JOIN run USING (site_id, n);

CREATE OR REPLACE TABLE roster_week AS
WITH measured AS (
  SELECT *, mins(time_bucket(INTERVAL 15 MINUTE, t0 + INTERVAL 10 MINUTE), t1) AS m, (m - CASE WHEN m >= 600 THEN 60 WHEN m >= 360 THEN 30 ELSE 0 END) // 15 * 15 AS paid,
         t0 - lag(t1) OVER (PARTITION BY staff_id ORDER BY t0) AS rest, mins(greatest(t0, t0::DATE + INTERVAL 22 HOUR), least(t1, t0::DATE + INTERVAL 30 HOUR)) AS night
  FROM shifts),
weeks AS (
  SELECT staff_id, strftime(t0, '%m') || '月第' || (day(t0) + 6) // 7 || '周' AS week, count(*) AS shifts, div2(sum(paid), 60) AS hours,
         div2(sum(night) FILTER (night > 0), 60) AS night_hours, min(rest) AS shortest_rest, div2(greatest(sum(paid) - 1800, 0)::INT * 1.5 * base_pay, 10440) AS overtime
  FROM measured WHERE in_month(t0) GROUP BY 1, 2, base_pay)
SELECT *, nullif(concat_ws('；', IF(shortest_rest < INTERVAL 11 HOUR, printf('休息仅%d小时%02d分', hour(shortest_rest), minute(shortest_rest)), NULL),
                           IF(hours > 0 AND night_hours > 0.3 * hours, '夜班过多', NULL), IF(shifts >= 6, '连班', NULL)), '') AS warning
FROM weeks;
