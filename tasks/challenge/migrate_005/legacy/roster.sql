-- 分拣排班检查：找出作业时段里没人的空档，给每个空档找替班，并按周算加班。
CREATE TABLE roster_gap (site_id int, gap_from timestamp, gap_to timestamp, arrivals int, stand_in int, PRIMARY KEY (site_id, gap_from));
CREATE TABLE roster_week (
  staff_id int, week text, shifts int, hours numeric(5,2), night_hours numeric(5,2), shortest_rest interval, overtime numeric(8,2), warning text,
  PRIMARY KEY (staff_id, week));

-- 没有下班时间的按八小时，起止填反的对调；同一个人重叠或相接的班并成一个
CREATE TEMP TABLE shift AS
SELECT s.staff_id, s.site_id, s.base_pay,
       unnest(range_agg(tsrange(least(d.start_at, d.end_at), greatest(d.start_at, coalesce(d.end_at, d.start_at + interval '8 hours'))))) AS span
  FROM duty d JOIN staff s USING (staff_id)
 WHERE s.post = '分拣员' AND (d.start_at::date > s.left_on) IS NOT TRUE
 GROUP BY 1, 2, 3;

DO $$
DECLARE
  r record;
  v_gap tsrange;
  v_open tsmultirange;
BEGIN
  -- 作业时段：每天 14 点到次日凌晨 1 点，休息日只到 20 点
  SELECT range_agg(tsrange(d + interval '14 hours', d + CASE WHEN is_workday(d::date) THEN interval '25 hours' ELSE interval '20 hours' END))
    INTO v_open FROM generate_series(m_first()::timestamp, m_last(), '1 day') AS d;

  FOR r IN SELECT site_id, range_agg(span) AS manned FROM shift GROUP BY 1 LOOP
    FOR v_gap IN SELECT unnest(v_open - r.manned) LOOP
      CONTINUE WHEN upper(v_gap) - lower(v_gap) <= interval '30 min';
      INSERT INTO roster_gap
      SELECT r.site_id, lower(v_gap), upper(v_gap), count(DISTINCT wb_id), NULL
        FROM scan WHERE site_id = r.site_id AND op = '到达' AND scan_at <@ v_gap;
    END LOOP;
  END LOOP;
END $$;

-- 有货到的空档才找人：前后四小时都没班的人里，挑替班次数最少的，再挑工资低的
DO $$
DECLARE
  r roster_gap;
  v_staff int;
BEGIN
  FOR r IN SELECT * FROM roster_gap WHERE arrivals > 0 ORDER BY site_id, gap_from LOOP
    SELECT e.staff_id INTO v_staff
      FROM staff e
     WHERE e.site_id = r.site_id AND e.post = '分拣员' AND r.gap_from >= e.hired AND e.left_on IS NULL
       AND NOT EXISTS (SELECT FROM shift h WHERE h.staff_id = e.staff_id
                          AND h.span && tsrange(r.gap_from - interval '4 hours', r.gap_to + interval '4 hours'))
     ORDER BY (SELECT count(*) FROM roster_gap g WHERE g.stand_in = e.staff_id), e.base_pay, e.staff_id
     LIMIT 1;
    UPDATE roster_gap SET stand_in = v_staff WHERE site_id = r.site_id AND gap_from = r.gap_from;
  END LOOP;
END $$;

-- 带薪的分钟数：满六小时扣半小时饭点，满十小时扣一小时，按一刻钟向下取整
CREATE FUNCTION paid_minutes(p_span tsrange) RETURNS int LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  v_from timestamp := date_bin('15 min', lower(p_span) + interval '10 min', '2000-01-01');
  v_min int := mins(v_from, upper(p_span));
BEGIN
  IF v_min >= 600 THEN
    v_min := v_min - 60;
  ELSIF v_min >= 360 THEN
    v_min := v_min - 30;
  END IF;
  RETURN v_min - v_min % 15;
END $$;

-- 整个班算在上班那天所在的周。每周 30 小时以外是加班，22 点到次日 6 点是夜班
WITH measured AS (
  SELECT staff_id, base_pay, lower(span) AS began, paid_minutes(span) AS paid,
         lower(span) - lag(upper(span)) OVER (PARTITION BY staff_id ORDER BY span) AS rest,
         span * tsrange(lower(span)::date + time '22:00', lower(span)::date + 1 + time '06:00') AS night
    FROM shift
)
INSERT INTO roster_week (staff_id, week, shifts, hours, night_hours, shortest_rest, overtime)
SELECT staff_id, to_char(began, 'MM"月第"W"周"'), count(*), sum(paid) / 60.0, sum(mins(lower(night), upper(night))) / 60.0,
       min(rest), greatest(sum(paid) - 1800, 0) * 1.5 * base_pay / (174 * 60)
  FROM measured
 WHERE in_month(began)
 GROUP BY staff_id, base_pay, 2;

UPDATE roster_week
   SET warning = nullif(concat_ws('；',
         CASE WHEN shortest_rest < interval '11 hours' THEN '休息仅' || to_char(shortest_rest, 'FMHH24"小时"MI"分"') END,
         CASE WHEN night_hours / nullif(hours, 0) > 0.3 THEN '夜班过多' END,
         CASE WHEN shifts >= 6 THEN '连班' END), '');
