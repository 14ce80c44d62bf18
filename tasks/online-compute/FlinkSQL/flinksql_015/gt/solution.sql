CREATE TEMPORARY VIEW thresholds AS
SELECT room_name, alarm_line, recover_line, effect_time
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY room_name ORDER BY effect_time DESC) AS rn FROM ods_room_threshold)
WHERE rn = 1;

-- 采样计数与上一条相同的记录是网关重报的缓存，它不带自检结果，所以先比计数、后看自检。
-- 固件 3.1 的数值是华氏度，不论单位写什么。
CREATE TEMPORARY VIEW readings AS
SELECT room_name, rack_id, collect_time, CAST(collect_time AS TIMESTAMP(3)) AS ts,
       CAST(CASE WHEN temp_unit = 'F' OR firmware = '3.1' THEN (temp_value - 32) / 1.8 ELSE temp_value END AS DECIMAL(4, 1)) AS celsius
FROM (SELECT *, LAG(sample_no) OVER (PARTITION BY rack_id ORDER BY collect_time) AS sample_before FROM ods_rack_temp)
WHERE COALESCE(self_check, '通过') = '通过' AND sample_no <> COALESCE(sample_before, -1);

CREATE TEMPORARY VIEW judged AS
SELECT r.*, CASE WHEN r.celsius > t.alarm_line THEN 1 WHEN r.celsius < t.recover_line THEN -1 ELSE 0 END AS heat
FROM readings r
LEFT JOIN thresholds FOR SYSTEM_TIME AS OF r.collect_time AS t ON t.room_name = r.room_name;

-- 每个“连续 3 热”或“连续 2 凉”都是信号；MATCH_RECOGNIZE 不会输出没结束的匹配，所以不用它。
CREATE TEMPORARY VIEW signals AS
SELECT room_name, rack_id, collect_time, ts, ts2, heat
FROM (
  SELECT *, LAG(heat, 1) OVER w AS heat1, LAG(heat, 2) OVER w AS heat2, LAG(ts, 1) OVER w AS ts1, LAG(ts, 2) OVER w AS ts2
  FROM judged
  WINDOW w AS (PARTITION BY rack_id ORDER BY collect_time)
)
WHERE heat = heat1 AND ts <= ts1 + INTERVAL '3' MINUTE
  AND (heat = -1 OR (heat = 1 AND heat2 = 1 AND ts1 <= ts2 + INTERVAL '3' MINUTE));

-- 与上一个信号不同的信号才改变状态。
CREATE TEMPORARY VIEW switches AS
SELECT *, LAG(ts) OVER (PARTITION BY rack_id ORDER BY collect_time) AS switched_before
FROM (SELECT *, LAG(heat) OVER (PARTITION BY rack_id ORDER BY collect_time) AS last_heat FROM signals)
WHERE heat <> COALESCE(last_heat, -1);

CREATE TEMPORARY VIEW episodes AS
SELECT f.room_name, f.rack_id, f.ts AS fire_time, f.ts2 AS start_time, r.ts AS recover_time,
       (f.ts <= f.switched_before + INTERVAL '15' MINUTE) IS TRUE AS is_flap
FROM (SELECT room_name, rack_id, ts, ts2, switched_before FROM switches WHERE heat = 1) f
LEFT JOIN (SELECT rack_id, ts, switched_before FROM switches WHERE heat = -1) r
  ON r.rack_id = f.rack_id AND r.switched_before = f.ts;

EXECUTE STATEMENT SET
BEGIN
  INSERT INTO dwd_rack_overheat
  SELECT e.rack_id, e.fire_time, e.start_time, e.recover_time, MAX(r.celsius), e.is_flap
  FROM episodes e
  JOIN (SELECT rack_id, ts, celsius FROM readings) r
    ON r.rack_id = e.rack_id AND r.ts >= e.start_time AND (e.recover_time IS NULL OR r.ts <= e.recover_time)
  GROUP BY e.rack_id, e.fire_time, e.start_time, e.recover_time, e.is_flap;

  INSERT INTO ads_room_overheat
  SELECT m.room_name, COUNT(c.rack_id), COUNT(c.rack_id) - COUNT(c.recover_time), COUNT(*) FILTER (WHERE c.at_once >= 3)
  FROM (SELECT DISTINCT room_name FROM ods_rack_temp) m
  LEFT JOIN (
    SELECT a.room_name, a.rack_id, a.fire_time, a.recover_time, COUNT(*) AS at_once
    FROM episodes a
    JOIN episodes b
      ON b.room_name = a.room_name AND b.fire_time <= a.fire_time
     AND (b.recover_time IS NULL OR b.recover_time > a.fire_time)
    GROUP BY a.room_name, a.rack_id, a.fire_time, a.recover_time
  ) c ON c.room_name = m.room_name
  GROUP BY m.room_name;
END;
