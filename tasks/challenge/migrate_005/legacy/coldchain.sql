-- 冷链温控：从探头读数里找出超温事件，算平均动力学温度，给每趟车下结论。
CREATE TABLE cold_event (
  trip_id int, event_no int, side text, began timestamp, ended timestamp, worst numeric(4,1), degree_min int, PRIMARY KEY (trip_id, event_no));
CREATE TABLE cold_trip (
  trip_id int PRIMARY KEY, readings int, spikes int, blind_min int, mkt numeric(4,1), curve text, verdict text);

-- 去掉毛刺：比前后两个读数都高或都低 6 度以上的，换成两者的平均值。-99.9 是探头掉线
CREATE TEMP TABLE cold_reading AS
SELECT trip_id, read_at, spike, (CASE WHEN spike THEN (before + after) / 2 ELSE celsius END)::numeric(4,1) AS celsius
  FROM (SELECT *, least(celsius - before, celsius - after) > 6 OR greatest(celsius - before, celsius - after) < -6 AS spike
          FROM (SELECT trip_id, read_at, celsius, lag(celsius) OVER w AS before, lead(celsius, 1, celsius) OVER w AS after
                  FROM (SELECT DISTINCT ON (trip_id, read_at) * FROM probe WHERE celsius > -99 ORDER BY trip_id, read_at, probe_id DESC) latest
                WINDOW w AS (PARTITION BY trip_id ORDER BY read_at)) neighbours) marked;
DELETE FROM cold_reading WHERE celsius IS NULL;

CREATE PROCEDURE cold_check(t trip) LANGUAGE plpgsql AS $$
DECLARE
  r record;
  e cold_event;
  v_no int := 0;
  v_prev timestamp;
  v_gap int;
  v_blind int := 0;
  v_excess numeric;
BEGIN
  -- 发车后的头 20 分钟在预冷，不考核
  FOR r IN SELECT * FROM cold_reading
            WHERE trip_id = t.trip_id AND read_at >= t.depart_at + interval '20 min' ORDER BY read_at LOOP
    v_gap := mins(v_prev, r.read_at);
    v_prev := r.read_at;
    IF v_gap > 30 THEN
      v_blind := v_blind + v_gap - 10;
    END IF;

    -- 规定是 2 到 8 度。回到 3 至 7 度之间才算恢复
    IF e.side = '高' AND r.celsius <= 7 OR e.side = '低' AND r.celsius >= 3 THEN
      e.ended := r.read_at;
      IF e.ended - e.began >= interval '15 min' THEN
        INSERT INTO cold_event VALUES (e.*);
      END IF;
      e := NULL;
    ELSIF e.side IS NOT NULL THEN
      v_excess := greatest(r.celsius - 8, 2 - r.celsius, 0);
      e.degree_min := e.degree_min + v_excess * least(v_gap, 30);
      e.worst := CASE e.side WHEN '高' THEN greatest(e.worst, r.celsius) ELSE least(e.worst, r.celsius) END;
    ELSIF r.celsius NOT BETWEEN 2 AND 8 THEN
      v_no := v_no + 1;
      e := ROW(t.trip_id, v_no, CASE WHEN r.celsius > 8 THEN '高' ELSE '低' END, r.read_at, NULL, r.celsius, 0);
    END IF;
  END LOOP;
  IF e.side IS NOT NULL THEN  -- 到站时还没恢复
    e.ended := t.arrive_at;
    INSERT INTO cold_event VALUES (e.*);
  END IF;

  INSERT INTO cold_trip (trip_id, readings, spikes, blind_min, mkt)
  SELECT t.trip_id, count(*), sum(spike::int), v_blind,
         10000 / -ln(avg(exp(-10000 / (celsius::float8 + 273.15)))) - 273.15
    FROM cold_reading WHERE trip_id = t.trip_id;
END $$;

DO $$
DECLARE
  t trip;
BEGIN
  FOR t IN SELECT * FROM trip WHERE in_month(depart_at) AND trip_id IN (SELECT trip_id FROM probe) LOOP
    CALL cold_check(t);
  END LOOP;
END $$;

-- 给客户看的简图：从发车起每小时一格，取该小时的最高温度
UPDATE cold_trip c
   SET curve = (
     SELECT string_agg(coalesce(substr('▁▂▄▆█', width_bucket(top, 2, 8, 3) + 1, 1), '·'), '' ORDER BY h)
       FROM trip t
      CROSS JOIN generate_series(0, 5) AS h
      CROSS JOIN LATERAL (SELECT max(celsius) AS top FROM cold_reading x
                           WHERE x.trip_id = t.trip_id AND mins(t.depart_at, x.read_at) / 60 = h) hourly
      WHERE t.trip_id = c.trip_id);

UPDATE cold_trip c
   SET verdict = CASE
         WHEN readings < 6 THEN '数据不足'
         WHEN 0 > ANY (SELECT worst FROM cold_event e WHERE e.trip_id = c.trip_id) THEN '冻损'
         WHEN mkt > 8 OR (SELECT sum(degree_min) FROM cold_event e WHERE e.trip_id = c.trip_id) > 150 THEN '报废'
         WHEN blind_min <= 45 AND interval '40 min' >= ALL (SELECT ended - began FROM cold_event e WHERE e.trip_id = c.trip_id) THEN '合格'
         ELSE '待评估' END;
