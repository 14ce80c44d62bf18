-- 快递柜：向收件人收超时费，向网点收格口费，并按峰值占用给出扩柜建议。
CREATE TABLE locker_fee (stay_id int PRIMARY KEY, billed_hours int, overtime numeric(6,2), box_fee numeric(6,2), reminded timestamp[], state text);
CREATE TABLE locker_peak (site_id int, box text, peak int, peak_at timestamp, busy_min int, advice text, PRIMARY KEY (site_id, box));

-- 计时的小时数：不足一小时按一小时，法定假日里的不算
CREATE FUNCTION locker_hours(p_from timestamp, p_to timestamp) RETURNS int LANGUAGE sql STABLE AS $$
  SELECT count(*)::int
    FROM generate_series(p_from, p_to, interval '1 hour') AS t
   WHERE t::date NOT IN (SELECT on_day FROM holiday WHERE kind = '休')
$$;

-- 夜里不发催取短信，推到早上八点半
CREATE FUNCTION polite(t timestamp) RETURNS timestamp LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE WHEN extract(hour FROM t) BETWEEN 8 AND 21 THEN t ELSE (t + interval '2 hours')::date + time '08:30' END
$$;

DO $$
DECLARE
  r record;
  v_end timestamp;
  v_hours int;
  v_fee numeric(6,2);
  v_next timestamp;
  v_sent timestamp[];
  v_forgiven text[] := '{}';
  v_state text;
BEGIN
  FOR r IN SELECT l.*, w.phone, w.product FROM locker l JOIN waybill w USING (wb_id)
            WHERE in_month(put_at) ORDER BY put_at, stay_id LOOP
    v_end := least(r.take_at, r.put_at + interval '5 days', m_next());
    v_hours := locker_hours(r.put_at, v_end);
    -- 免费 18 小时，之后每 12 小时五角，大格口加倍，三元封顶
    v_fee := least(ceil((v_hours - 18) / 12.0) * 0.5 * CASE r.box WHEN '大' THEN 2 ELSE 1 END, 3);
    v_state := CASE WHEN r.take_at = v_end THEN '已取' WHEN v_end = m_next() THEN '在柜' ELSE '取回' END;
    IF v_fee <= 0 THEN
      v_fee := 0;
    ELSIF NOT r.phone = ANY (v_forgiven) THEN  -- 每个手机号每月免一次
      v_forgiven := v_forgiven || r.phone;
      v_fee := 0;
      v_state := v_state || '（首免）';
    END IF;

    v_sent := '{}';
    v_next := polite(r.put_at + CASE r.product WHEN '冷链' THEN interval '2 hours' ELSE interval '16 hours' END);
    WHILE v_next < v_end AND cardinality(v_sent) < 3 LOOP
      v_sent := v_sent || v_next;
      v_next := polite(v_next + interval '15 hours');
    END LOOP;
    INSERT INTO locker_fee
    VALUES (r.stay_id, v_hours, v_fee, (ARRAY[0.3, 0.35, 0.45])[strpos('小中大', r.box)] * (v_end::date - r.put_at::date + 1),
            v_sent, v_state);
  END LOOP;
END $$;

DO $$
DECLARE
  r record;
  q record;
  v_count int;
  v_last timestamp;
  v locker_peak;
BEGIN
  FOR r IN SELECT DISTINCT site_id, box FROM locker WHERE in_month(put_at) LOOP
    v := ROW(r.site_id, r.box, 0, NULL, 0, NULL);
    v_count := 0;
    -- 同一时刻先放后取
    FOR q IN SELECT greatest(put_at, m_first()) AS t, 1 AS step FROM locker
              WHERE (site_id, box) = (r.site_id, r.box) AND put_at < m_next() AND coalesce(take_at, 'infinity') >= m_first()
             UNION ALL
             SELECT least(take_at, m_next()), -1 FROM locker
              WHERE (site_id, box) = (r.site_id, r.box) AND put_at < m_next() AND coalesce(take_at, 'infinity') >= m_first()
             ORDER BY t, step DESC LOOP
      IF v_count >= 2 THEN
        v.busy_min := v.busy_min + mins(v_last, q.t);
      END IF;
      v_count := v_count + q.step;
      v_last := q.t;
      IF v_count > v.peak THEN
        v.peak := v_count;
        v.peak_at := q.t;
      END IF;
    END LOOP;
    IF v.busy_min / 1440 >= 3 THEN
      v.advice := '加' || (v.peak * 1.5)::int - 2 || '格';
    ELSIF v.peak = 1 AND r.box <> '小' THEN
      v.advice := '改小';
    END IF;
    INSERT INTO locker_peak VALUES (v.*);
  END LOOP;
END $$;
