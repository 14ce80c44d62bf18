-- 快递员提成：逐日计件，月底加上连续达标奖和师傅的带教奖，扣掉差评，再和保底比。
CREATE TABLE comm_day (staff_id int, on_day date, pieces int, stops int, amount numeric(8,2), streak int, PRIMARY KEY (staff_id, on_day));
CREATE TABLE comm_month (
  staff_id int PRIMARY KEY, piece_pay numeric(9,2), streak_pay int, penalty numeric(8,2), mentor_pay numeric(8,2), top_up numeric(8,2), stars text);

CREATE FUNCTION piece_rate(w waybill, p_signed timestamp) RETURNS numeric LANGUAGE plpgsql STABLE AS $$
DECLARE
  v_rate numeric(5,2) := 1.2;
BEGIN
  IF w.weight > 3 THEN
    v_rate := v_rate + least(w.weight - 3, 27) * 0.15;
  END IF;
  IF w.product IN ('特快', '冷链') THEN
    v_rate := v_rate * 1.25;
  END IF;
  -- 放进快递柜的打七折，送上门的晚间件加五角
  IF EXISTS (SELECT FROM locker WHERE wb_id = w.wb_id AND put_at <= p_signed) THEN
    v_rate := v_rate * 0.7;
  ELSIF p_signed::time NOT BETWEEN SYMMETRIC '19:00' AND '07:00' THEN
    v_rate := v_rate + 0.5;
  END IF;
  RETURN v_rate;
END $$;

CREATE PROCEDURE comm_courier(s staff) LANGUAGE plpgsql AS $$
DECLARE
  r record;
  v_streak int := 0;
  v_last date;
  v_amount numeric(8,2);
  v_bonus int := 0;
BEGIN
  -- 同一天送给同一个电话的算一站，第二件起半价；贵的排在前面
  FOR r IN SELECT on_day, count(*) AS pieces, count(DISTINCT phone) AS stops, sum(rate / least(nth, 2)) AS amount
             FROM (SELECT *, row_number() OVER (PARTITION BY on_day, phone ORDER BY rate DESC) AS nth
                     FROM (SELECT w.phone, signed::date AS on_day, piece_rate(w, signed) AS rate
                             FROM waybill w, signed_at(w.wb_id) AS signed
                            WHERE w.courier_id = s.staff_id AND in_month(signed)) rated) numbered
            GROUP BY on_day ORDER BY on_day LOOP
    v_amount := r.amount;
    IF NOT is_workday(r.on_day) THEN
      v_amount := v_amount * CASE WHEN r.on_day IN (SELECT on_day FROM holiday) THEN 3 ELSE 1.5 END;
    END IF;
    -- 每天两站算达标；中间只隔着休息日的不算断
    IF r.stops < 2 THEN
      v_streak := 0;
    ELSIF r.on_day <= add_workdays(v_last, 1) THEN
      v_streak := v_streak + 1;
    ELSE
      v_streak := 1;
    END IF;
    v_last := r.on_day;
    IF v_streak % 3 = 0 THEN
      v_bonus := v_bonus + v_streak * 5;
    END IF;
    INSERT INTO comm_day VALUES (s.staff_id, r.on_day, r.pieces, r.stops, v_amount, v_streak);
  END LOOP;
  INSERT INTO comm_month (staff_id, piece_pay, streak_pay)
  SELECT s.staff_id, coalesce(sum(amount), 0), v_bonus FROM comm_day WHERE staff_id = s.staff_id;
END $$;

DO $$
DECLARE
  s staff;
BEGIN
  FOR s IN SELECT * FROM staff WHERE post = '快递员' AND daterange(hired, left_on, '[]') && daterange(m_first(), m_next()) LOOP
    CALL comm_courier(s);
  END LOOP;
END $$;

-- 差评第一票扣 5 元，之后每票翻倍，最多扣计件的三成
UPDATE comm_month m
   SET penalty = least(5 * (2 ^ t.bad::numeric - 1), piece_pay * 0.3),
       stars = rpad(repeat('★', t.mean::int), 5, '☆')
  FROM (SELECT w.courier_id, count(DISTINCT wb_id) FILTER (WHERE k.score <= 2 AND k.topic = '投诉') AS bad, avg(k.score) AS mean
          FROM ticket k JOIN waybill w USING (wb_id) WHERE in_month(k.called_at) GROUP BY 1) t
 WHERE t.courier_id = m.staff_id;

-- 徒弟入职两年内，师傅拿他计件的 8%，师傅的师傅拿 4%，再往上减半，到第三代为止
WITH RECURSIVE line AS (
  SELECT s.mentor, m.piece_pay * 0.08 AS share, ARRAY[s.staff_id] AS seen
    FROM comm_month m JOIN staff s USING (staff_id) WHERE s.hired + 730 > m_last()
  UNION ALL
  SELECT s.mentor, round(l.share / 2, 2), l.seen || s.staff_id
    FROM line l JOIN staff s ON s.staff_id = l.mentor WHERE cardinality(l.seen) < 3 AND s.left_on IS NULL
)
UPDATE comm_month m
   SET mentor_pay = (SELECT sum(share) FROM line WHERE mentor = m.staff_id AND mentor <> ALL (seen));

-- 入职半年内，出勤一天保底 8 元
UPDATE comm_month m
   SET top_up = greatest(8 * (SELECT count(*) FROM comm_day d WHERE d.staff_id = m.staff_id) - (piece_pay + streak_pay - penalty), 0)
  FROM staff s WHERE s.staff_id = m.staff_id AND s.hired > m_last() - interval '6 months';
