-- 油耗：两次加满之间算一段，和这辆车自己的滚动基准比，查偷油和套现。
CREATE TABLE fuel_leg (
  refuel_id int PRIMARY KEY, vehicle_id int, km int, litres numeric(8,2), per_100km numeric(6,1), norm numeric(6,1), verdict text);
CREATE TABLE fuel_alert (refuel_id int, reason text, detail text, PRIMARY KEY (refuel_id, reason));
CREATE TABLE fuel_award (vehicle_id int PRIMARY KEY, saved_l numeric(8,1), award int, driver_id int);

CREATE PROCEDURE fuel_legs(v vehicle) LANGUAGE plpgsql AS $$
DECLARE
  r refuel;
  v_odo int;
  v_litres numeric := 0;
  v_rate numeric(6,1);
  v_norm numeric(6,1) := 14 + v.load_kg / 1000 * 1.5;  -- 出厂基准
  v_verdict text;
BEGIN
  FOR r IN SELECT * FROM refuel WHERE vehicle_id = v.vehicle_id AND fill_at < m_next() ORDER BY fill_at, refuel_id LOOP
    v_litres := v_litres + r.litres;
    CONTINUE WHEN NOT r.filled OR r.odo IS NULL;
    IF r.odo > v_odo THEN
      v_rate := v_litres * 100 / (r.odo - v_odo);
      v_verdict := CASE WHEN v_rate > v_norm * 1.25 THEN '偏高' WHEN v_rate < v_norm * 0.6 THEN '漏记' ELSE '正常' END;
      IF in_month(r.fill_at) THEN
        INSERT INTO fuel_leg VALUES (r.refuel_id, v.vehicle_id, r.odo - v_odo, v_litres, v_rate, v_norm, v_verdict);
      END IF;
      IF v_verdict = '正常' THEN
        v_norm := v_norm * 0.75 + v_rate * 0.25;
      ELSIF v_verdict = '偏高' THEN
        v_norm := v_norm + 0.5;
      END IF;
    ELSIF r.odo <= v_odo AND in_month(r.fill_at) THEN
      INSERT INTO fuel_alert VALUES (r.refuel_id, '里程倒退', format('%s→%s', v_odo, r.odo));
    END IF;
    v_odo := r.odo;
    v_litres := 0;
  END LOOP;
END $$;

DO $$
DECLARE
  v vehicle;
BEGIN
  FOR v IN SELECT * FROM vehicle WHERE (sold_on < m_first()) IS NOT TRUE LOOP
    CALL fuel_legs(v);
  END LOOP;
END $$;

INSERT INTO fuel_alert
SELECT refuel_id, '超过油箱', to_char(litres - tank_l, 'FM990.0') || '升'
  FROM refuel JOIN vehicle USING (vehicle_id)
 WHERE in_month(fill_at) AND litres > tank_l * 1.05;

-- 单价比当周全车队的中位数高出 8% 以上
WITH priced AS (
  SELECT refuel_id, date_trunc('week', fill_at) AS monday, round(amount / litres, 2) AS unit FROM refuel WHERE in_month(fill_at)
), usual AS (
  SELECT monday, percentile_disc(0.5) WITHIN GROUP (ORDER BY unit) AS unit FROM priced GROUP BY 1
)
INSERT INTO fuel_alert
SELECT p.refuel_id, '单价异常', p.unit || '/' || u.unit
  FROM priced p JOIN usual u USING (monday)
 WHERE p.unit > u.unit * 1.08;

-- 加油时前后三小时内车子都没有任务
INSERT INTO fuel_alert
SELECT f.refuel_id, '无任务', to_char(f.fill_at, 'FMMM月FMDD日HH点')
  FROM refuel f
 WHERE in_month(f.fill_at) AND f.amount >= 600
   AND NOT EXISTS (SELECT FROM trip t
                    WHERE t.vehicle_id = f.vehicle_id
                      AND tsrange(t.depart_at, t.arrive_at, '[]') && tsrange(f.fill_at - interval '3h', f.fill_at + interval '3h'));

-- 节油奖给本月开这辆车次数最多的司机；有里程倒退或超过油箱的不奖
INSERT INTO fuel_award
SELECT vehicle_id, sum(norm * km / 100 - litres), NULL,
       (SELECT mode() WITHIN GROUP (ORDER BY driver_id) FROM trip t WHERE t.vehicle_id = l.vehicle_id AND in_month(depart_at))
  FROM fuel_leg l
 WHERE verdict <> '漏记'
 GROUP BY vehicle_id;
UPDATE fuel_award a
   SET award = CASE WHEN saved_l > 0 THEN saved_l * 2.5 ELSE greatest(saved_l, -200) END
 WHERE saved_l <= 0
    OR vehicle_id NOT IN (SELECT vehicle_id FROM fuel_alert JOIN refuel USING (refuel_id) WHERE reason IN ('里程倒退', '超过油箱'));
