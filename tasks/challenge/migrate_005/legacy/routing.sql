-- 路由表：每个分拨在早、晚两个截单时刻发出的货，最早几点能到其他分拨；再按本月货量估算各干线的负荷。
CREATE TABLE route_plan (
  origin int, cutoff text, target int, arrive text, legs int, km int, wait_min int, via text, lanes int[],
  PRIMARY KEY (origin, cutoff, target));
CREATE TABLE route_load (lane_id int PRIMARY KEY, routes int, bills int, kg int, transit_pct int, advice text);

-- 不早于 p_ready（从第一天零点算起的分钟）的第一班车；没有时刻表的是随到随走
CREATE FUNCTION next_departure(p_departs text, p_ready int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  v_item text;
  v_minute int;
  v_best int;
BEGIN
  IF coalesce(p_departs, '') = '' THEN
    RETURN (p_ready / 60 + 1) * 60;
  END IF;
  FOREACH v_item IN ARRAY regexp_split_to_array(p_departs, '\s*[,，]\s*') LOOP
    CONTINUE WHEN v_item LIKE '%停';
    v_minute := p_ready / 1440 * 1440 + extract(epoch FROM v_item::time) / 60;
    IF v_minute < p_ready THEN
      v_minute := v_minute + 1440;
    END IF;
    v_best := least(v_best, v_minute);
  END LOOP;
  RETURN v_best;
END $$;

CREATE TEMP TABLE reach (site_id int PRIMARY KEY, arrive int, km int, waited int, lanes int[]);

CREATE PROCEDURE plan_from(p_origin int, p_cutoff time) LANGUAGE plpgsql AS $$
DECLARE
  r record;
  v_leave int;
BEGIN
  DELETE FROM reach;
  INSERT INTO reach VALUES (p_origin, extract(epoch FROM p_cutoff) / 60, 0, 0, '{}');
  -- 每一轮从上一轮新到的分拨再走一段，最多三段
  FOR v_round IN 1 .. 3 LOOP
    FOR r IN SELECT l.*, h.arrive, h.km AS km_before, h.waited, h.lanes
               FROM reach h JOIN lane l ON l.from_site = h.site_id
              WHERE cardinality(h.lanes) = v_round - 1
              ORDER BY h.km + l.km, l.lane_id LOOP
      -- 中转要留一个半小时分拣
      v_leave := next_departure(r.departs, r.arrive + CASE WHEN v_round > 1 THEN 90 ELSE 0 END);
      CONTINUE WHEN v_leave IS NULL;
      INSERT INTO reach AS known
      VALUES (r.to_site, v_leave + r.drive_min, r.km_before + r.km, r.waited + v_leave - r.arrive, r.lanes || r.lane_id)
      ON CONFLICT (site_id) DO UPDATE
        SET (arrive, km, waited, lanes) = (excluded.arrive, excluded.km, excluded.waited, excluded.lanes)
        WHERE excluded.arrive < known.arrive;
    END LOOP;
  END LOOP;

  INSERT INTO route_plan
  SELECT p_origin, to_char(p_cutoff, 'HH24MI'), s.site_id,
         'D' || h.arrive / 1440 || to_char(h.arrive % 1440 * interval '1 minute', ' HH24:MI'),
         cardinality(h.lanes), h.km, h.waited,
         (SELECT string_agg(rtrim(m.site_name, '分拨'), '→' ORDER BY u.n)
            FROM unnest(h.lanes[2:]) WITH ORDINALITY AS u (lane_id, n) JOIN lane l USING (lane_id) JOIN site m ON m.site_id = l.from_site),
         h.lanes
    FROM site s LEFT JOIN reach h USING (site_id)
   WHERE s.kind = '分拨' AND s.site_id <> p_origin;
END $$;

DO $$
DECLARE
  v_hub int;
BEGIN
  FOR v_hub IN SELECT site_id FROM site WHERE kind = '分拨' LOOP
    CALL plan_from(v_hub, '12:00');
    CALL plan_from(v_hub, '21:30');
  END LOOP;
END $$;

-- 上午十点以前下的单赶中午的截单，经济件一律走晚上的
WITH flow AS (
  SELECT hub_of(from_site) AS origin, hub_of(to_site) AS target,
         CASE WHEN created::time <= '10:00' AND product <> '经济' THEN '1200' ELSE '2130' END AS cutoff,
         count(*) AS bills, sum(weight) AS kg
    FROM waybill WHERE in_month(created) GROUP BY 1, 2, 3
)
INSERT INTO route_load
SELECT l.lane_id, count(p.origin), sum(f.bills), sum(f.kg), 100 * sum(f.bills) FILTER (WHERE p.legs > 1) / sum(f.bills), NULL
  FROM lane l
  LEFT JOIN route_plan p ON l.lane_id = ANY (p.lanes)
  LEFT JOIN flow f USING (origin, cutoff, target)
 GROUP BY l.lane_id;

UPDATE route_load
   SET advice = CASE WHEN routes = 0 THEN '停开'
                     WHEN kg > 2 * (SELECT avg(kg) FROM route_load) THEN '加班车'
                     WHEN transit_pct >= 70 THEN '考虑直发' END;
