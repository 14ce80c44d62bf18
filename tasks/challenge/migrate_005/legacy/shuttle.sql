-- 支线班车：每个分拨用一辆车串起下辖的网点。按最近邻排线，超载就回分拨；并找出划错了分拨的网点。
CREATE TABLE shuttle_stop (
  hub_id int, seq int, site_id int, loop_no int, leg_m int, heading text, load_kg int, eta time, PRIMARY KEY (hub_id, seq));
CREATE TABLE shuttle_move (site_id int PRIMARY KEY, hub_id int, better_hub int, saved_m int, position text);

-- 没有坐标的网点借用上级的
CREATE TEMP TABLE spot AS
SELECT s.site_id, s.kind, s.province, hub_of(s.site_id) AS hub_id, coalesce(s.lng, p.lng) AS lng, coalesce(s.lat, p.lat) AS lat, 0 AS kg
  FROM site s JOIN site p ON p.site_id = s.parent_id
 WHERE s.kind IN ('分拨', '网点');
DELETE FROM spot WHERE NOT (lng, lat) IS NOT NULL;

-- 按本月第二忙的那一天备运力
UPDATE spot
   SET kg = coalesce((SELECT ceil(sum(weight)) FROM waybill WHERE to_site = spot.site_id AND in_month(created)
                       GROUP BY created::date ORDER BY 1 DESC OFFSET 1 LIMIT 1), 5);

-- 市区里按直角拐弯估算路程：经度一度 96 公里，纬度一度 111 公里
CREATE FUNCTION road_m(a spot, b spot) RETURNS int LANGUAGE sql IMMUTABLE AS $$
  SELECT (abs(a.lng - b.lng) * 96000)::int + (abs(a.lat - b.lat) * 111000)::int
$$;

CREATE FUNCTION heading(a spot, b spot) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT (ARRAY['北', '东北', '东', '东南', '南', '西南', '西', '西北'])
         [(atan2d((b.lng - a.lng) * 96, (b.lat - a.lat) * 111) / 45 + 8)::int % 8 + 1]
$$;

CREATE FUNCTION dms(p numeric) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT format('%s°%s′%s″', trunc(p), lpad(trunc(p * 60 % 60)::text, 2, '0'), lpad((p * 3600 % 60)::int::text, 2, '0'))
$$;

CREATE PROCEDURE shuttle_plan(h spot) LANGUAGE plpgsql AS $$
DECLARE
  v_here spot := h;
  v_next spot;
  v_done int[] := ARRAY[h.site_id];
  v_seq int := 0;
  v_loop int := 1;
  v_load int := 0;
  v_clock time := '06:30';
  v_m int;
BEGIN
  LOOP
    -- 一车 90 千克；空车出发时，再重的网点也得去
    SELECT * INTO v_next FROM spot s
     WHERE s.hub_id = h.site_id AND s.site_id <> ALL (v_done) AND (v_load = 0 OR v_load + s.kg <= 90)
     ORDER BY road_m(v_here, s), s.kg DESC, s.site_id LIMIT 1;
    IF NOT FOUND THEN
      EXIT WHEN v_here.site_id = h.site_id;
      v_next := h;
    END IF;

    v_m := road_m(v_here, v_next);
    -- 平时每分钟 600 米，早高峰出发的 350 米
    v_clock := v_clock + v_m / CASE WHEN v_clock BETWEEN '07:30' AND '09:00' THEN 350 ELSE 600 END * interval '1 min';
    v_load := CASE WHEN v_next.site_id = h.site_id THEN 0 ELSE v_load + v_next.kg END;
    v_seq := v_seq + 1;
    INSERT INTO shuttle_stop VALUES (h.site_id, v_seq, v_next.site_id, v_loop, v_m, heading(v_here, v_next), v_load, v_clock);
    IF v_next.site_id = h.site_id THEN
      v_loop := v_loop + 1;
      v_clock := v_clock + interval '25 min';
    ELSE
      v_done := v_done || v_next.site_id;
      v_clock := v_clock + interval '5 min' + v_next.kg * interval '6 sec';
    END IF;
    v_here := v_next;
  END LOOP;
END $$;

DO $$
DECLARE
  h spot;
BEGIN
  FOR h IN SELECT * FROM spot WHERE kind = '分拨' LOOP
    CALL shuttle_plan(h);
  END LOOP;
END $$;

-- 别的分拨近两成以上就建议改挂；跨省的要多算十公里
INSERT INTO shuttle_move
SELECT s.site_id, s.hub_id, best.site_id, road_m(s, own) - best.m, dms(s.lat) || 'N ' || dms(s.lng) || 'E'
  FROM spot s
  JOIN spot own ON own.site_id = s.hub_id
 CROSS JOIN LATERAL (SELECT o.site_id, road_m(s, o) + 10000 * (o.province <> s.province)::int AS m
                       FROM spot o WHERE o.kind = '分拨' ORDER BY 2, 1 LIMIT 1) best
 WHERE s.kind = '网点' AND best.m < road_m(s, own) / 5 * 4;
