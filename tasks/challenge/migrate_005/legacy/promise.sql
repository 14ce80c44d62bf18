-- 时效考核：算出每票的承诺送达时间，超时的找出压货最久的机构来罚。
CREATE TABLE promise_bill (wb_id int PRIMARY KEY, promised timestamp, late_min int, verdict text, blamed int, dwell text);
CREATE TABLE promise_site (site_id int PRIMARY KEY, blamed int, median_late int, fine numeric(8,2), place int);

CREATE FUNCTION promised_at(w waybill, p_pickup timestamp) RETURNS timestamp LANGUAGE plpgsql STABLE AS $$
DECLARE
  v_zone int := zone_of(w.from_site, w.to_site);
  v_day date := p_pickup;
BEGIN
  -- 过了截单时间算第二天的件；加盟网点早一小时截单
  IF p_pickup::time > time '18:00' - (SELECT franchise::int FROM site WHERE site_id = w.from_site) * interval '1 hour' THEN
    v_day := v_day + 1;
  END IF;
  CASE w.product
    WHEN '特快' THEN
      RETURN v_day + (v_zone + 1) / 2 + time '12:00';
    WHEN '冷链' THEN
      RETURN date_trunc('hour', p_pickup) + interval '1 day' * (1 + v_zone * 0.25);
    WHEN '经济' THEN
      RETURN add_workdays(v_day, v_zone + 1) + time '24:00';
    ELSE
      v_day := v_day + greatest(v_zone - 1, 1);
      WHILE EXISTS (SELECT FROM holiday WHERE on_day = v_day AND kind = '休') LOOP
        v_day := v_day + 1;
      END LOOP;
      RETURN v_day + time '20:00';
  END CASE;
END $$;

DO $$
DECLARE
  r waybill;
  q record;
  v_pickup timestamp;
  v_end timestamp;
  v_prev timestamp;
  v_holder int;
  v_longest interval;
  v_row promise_bill;
BEGIN
  FOR r IN SELECT * FROM waybill WHERE in_month(created) LOOP
    v_row := NULL;
    v_row.wb_id := r.wb_id;
    -- 漏了揽收扫描的，按下单后两小时算
    SELECT least(min(scan_at), r.created + interval '2 hours') INTO v_pickup FROM scan WHERE wb_id = r.wb_id AND op = '揽收';
    v_row.promised := promised_at(r, v_pickup);
    v_end := least(signed_at(r.wb_id), m_next());
    -- 每个报过问题的日子顺延半天，最多两天
    SELECT v_row.promised + least(count(DISTINCT scan_at::date), 4) * interval '12 hours' INTO v_row.promised
      FROM scan WHERE wb_id = r.wb_id AND op = '问题' AND scan_at <= v_row.promised;
    v_row.late_min := mins(v_row.promised, v_end);
    v_row.verdict := CASE
      WHEN EXISTS (SELECT FROM scan WHERE wb_id = r.wb_id AND op = '退回') THEN '退件'
      WHEN v_row.late_min > 1440 THEN '严重超时'
      WHEN v_row.late_min > 0 THEN '超时'
      WHEN v_end = m_next() THEN '在途'
      ELSE '准时' END;

    IF v_row.verdict LIKE '%超时' THEN
      v_prev := r.created;
      v_holder := r.from_site;
      v_longest := '0';
      FOR q IN SELECT * FROM scan WHERE wb_id = r.wb_id AND scan_at <= v_end ORDER BY scan_at, scan_id LOOP
        IF v_holder IS NOT NULL AND q.scan_at - v_prev >= v_longest THEN
          v_longest := q.scan_at - v_prev;
          v_row.blamed := v_holder;
        END IF;
        v_prev := q.scan_at;
        v_holder := CASE WHEN q.op <> '发出' THEN q.site_id END;  -- 路上的时间不算机构的
      END LOOP;
      IF v_end - v_prev > v_longest THEN
        v_longest := v_end - v_prev;
        v_row.blamed := v_holder;
      END IF;
      v_row.dwell := v_longest;
    END IF;
    INSERT INTO promise_bill VALUES (v_row.*);
  END LOOP;
END $$;

INSERT INTO promise_site (site_id, blamed, median_late, fine)
SELECT blamed, count(*), percentile_cont(0.5) WITHIN GROUP (ORDER BY late_min),
       sum(CASE verdict WHEN '严重超时' THEN least(freight, 50) ELSE 2 + late_min / 360 * 1.5 END)
  FROM promise_bill JOIN waybill USING (wb_id)
 WHERE blamed IS NOT NULL
 GROUP BY blamed;

-- 分拨和网点分开排名；直营机构罚款减半
UPDATE promise_site p
   SET place = k.place, fine = CASE WHEN k.franchise THEN fine ELSE fine / 2 END
  FROM (SELECT site_id, franchise, dense_rank() OVER (PARTITION BY kind ORDER BY blamed DESC) AS place
          FROM promise_site JOIN site USING (site_id)) k
 WHERE k.site_id = p.site_id;
