-- 货量预测：对每个分拨每天到达的重量做带星期系数的指数平滑，挑误差最小的参数，预测下月头两周并排出用工。
CREATE TABLE fc_trial (hub_id int, alpha numeric(2,1), level numeric(10,2), trend numeric(10,2), error numeric(10,2), chosen boolean, PRIMARY KEY (hub_id, alpha));
CREATE TABLE fc_day (hub_id int, on_day date, kg int, low int, high int, temps int, PRIMARY KEY (hub_id, on_day));

-- 近六周的日货量，没货的日子补零
CREATE TEMP TABLE fc_history AS
SELECT s.site_id AS hub_id, d::date AS on_day, extract(dow FROM d)::int AS dow, coalesce(sum(w.weight), 0)::numeric(10,2) AS kg
  FROM site s
 CROSS JOIN generate_series((m_next() - 42)::timestamp, m_last(), '1 day') AS d
  LEFT JOIN (scan c JOIN waybill w USING (wb_id))
         ON c.site_id = s.site_id AND c.op = '到达' AND (c.scan_at - interval '4 hours')::date = d::date
 WHERE s.kind = '分拨'
 GROUP BY 1, 2, 3;

-- 大促的尖峰削到上四分位数加一倍半四分位距
UPDATE fc_history h
   SET kg = f.q[2] + 1.5 * (f.q[2] - f.q[1])
  FROM (SELECT hub_id, percentile_disc(ARRAY[0.25, 0.75]) WITHIN GROUP (ORDER BY kg) AS q FROM fc_history GROUP BY 1) f
 WHERE f.hub_id = h.hub_id AND h.kg > f.q[2] + 1.5 * (f.q[2] - f.q[1]);

-- 假日的货量不代表常态，换成上周同一天的
UPDATE fc_history h
   SET kg = (SELECT p.kg FROM fc_history p WHERE p.hub_id = h.hub_id AND p.on_day = h.on_day - 7)
 WHERE on_day IN (SELECT on_day FROM holiday WHERE kind = '休');

-- 星期系数，限制在 0.5 到 1.6 之间
CREATE TEMP TABLE fc_season AS
SELECT hub_id, dow,
       least(greatest(sum(kg) * sum(count(kg)) OVER w / nullif(count(kg) * sum(sum(kg)) OVER w, 0), 0.5), 1.6)::numeric(4,2) AS factor
  FROM fc_history
 GROUP BY hub_id, dow
WINDOW w AS (PARTITION BY hub_id);

CREATE FUNCTION smooth(p_hub int, p_alpha numeric, OUT o_level numeric, OUT o_trend numeric, OUT o_error numeric) LANGUAGE plpgsql AS $$
DECLARE
  r record;
  v_level numeric(10,2);
  v_trend numeric(10,2) := 0;
  v_before numeric;
  v_plain numeric(10,2);
  v_errors numeric[] := '{}';
BEGIN
  SELECT avg(kg) INTO v_level FROM (SELECT kg FROM fc_history WHERE hub_id = p_hub ORDER BY on_day LIMIT 7) first_week;
  FOR r IN SELECT kg, factor FROM fc_history JOIN fc_season USING (hub_id, dow) WHERE hub_id = p_hub ORDER BY on_day OFFSET 7 LOOP
    v_errors := abs(r.kg - (v_level + v_trend) * r.factor) || v_errors;
    CONTINUE WHEN r.kg = 0;  -- 整天没货多半是停运，不更新
    v_plain := r.kg / r.factor;
    v_before := v_level;
    v_level := greatest(p_alpha * v_plain + (1 - p_alpha) * (v_level + v_trend), 0);
    v_trend := 0.1 * (v_level - v_before) + 0.8 * v_trend;
  END LOOP;
  o_level := v_level;
  o_trend := v_trend;
  SELECT avg(e) INTO o_error FROM unnest(v_errors[:14]) AS e;  -- 只看最近两周的误差
END $$;

INSERT INTO fc_trial
SELECT hub_id, alpha, o_level, o_trend, o_error, false
  FROM (SELECT DISTINCT hub_id FROM fc_history) hubs, generate_series(0.1, 0.7, 0.2) AS alpha, smooth(hub_id, alpha);

-- 误差相差不到 2% 时，宁可用大一点的 alpha
UPDATE fc_trial t
   SET chosen = true
 WHERE alpha = (SELECT max(alpha) FROM fc_trial c
                 WHERE c.hub_id = t.hub_id AND c.error <= ALL (SELECT error * 1.02 FROM fc_trial o WHERE o.hub_id = t.hub_id));

DO $$
DECLARE
  r fc_trial;
  v_day date;
  v_kg int;
  v_backlog int;
  v_own int;
  v_temps int;
BEGIN
  FOR r IN SELECT * FROM fc_trial WHERE chosen LOOP
    v_backlog := 0;
    v_temps := 0;
    SELECT count(*) INTO v_own FROM staff WHERE site_id = r.hub_id AND post = '分拣员' AND left_on IS NULL;
    FOR i IN 1 .. 14 LOOP
      v_day := m_last() + i;
      SELECT greatest(r.level + r.trend * least(i, 7), 0) * factor INTO v_kg
        FROM fc_season WHERE hub_id = r.hub_id AND dow = extract(dow FROM v_day);
      -- 休息日只处理六成，剩下的压到下一个工作日
      IF is_workday(v_day) THEN
        v_kg := v_kg + v_backlog;
        v_backlog := 0;
      ELSE
        v_backlog := v_backlog + v_kg * 2 / 5;
        v_kg := v_kg - v_kg * 2 / 5;
      END IF;
      -- 每人每天 8 千克；临时工可以随时加，但每天最多减一个
      v_temps := greatest((v_kg + 7) / 8 - v_own, v_temps - 1, 0);
      INSERT INTO fc_day VALUES (r.hub_id, v_day, v_kg, greatest(v_kg - r.error, 0), v_kg + r.error * (1 + i / 7), v_temps);
    END LOOP;
  END LOOP;
END $$;
