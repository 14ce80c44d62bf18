-- 轨迹质检：按操作规范逐条检查扫描，补出漏扫，生成给客户看的轨迹，并给机构打分。
CREATE TABLE trail_fault (scan_id int PRIMARY KEY, site_id int, fault text, expected text);
CREATE TABLE trail_bill (wb_id int PRIMARY KEY, state text, shape text, attempts int, last_line text, idle_hours int);
CREATE TABLE trail_score (site_id int PRIMARY KEY, scans int, faults jsonb, score numeric(4,1), grade text);

-- 允许的状态转移；missing 不为空的，是中间漏了一次扫描
CREATE TEMP TABLE trail_rule (state text, op text, next_state text, missing text, PRIMARY KEY (state, op));
INSERT INTO trail_rule VALUES
  ('新单', '揽收', '在库', NULL),
  ('新单', '发出', '在途', '揽收'),
  ('在库', '发出', '在途', NULL),
  ('在库', '到达', '在库', '发出'),
  ('在库', '派送', '派送中', NULL),
  ('在库', '签收', '已签收', '派送'),
  ('在库', '问题', '在库', NULL),
  ('在途', '到达', '在库', NULL),
  ('在途', '发出', '在途', '到达'),
  ('在途', '派送', '派送中', '到达'),
  ('派送中', '签收', '已签收', NULL),
  ('派送中', '问题', '滞留', NULL),
  ('派送中', '派送', '派送中', '问题'),
  ('滞留', '派送', '派送中', NULL),
  ('滞留', '签收', '已签收', '派送'),
  ('滞留', '退回', '已退回', NULL);

CREATE PROCEDURE trail_check(w waybill) LANGUAGE plpgsql AS $$
DECLARE
  r record;
  v_rule trail_rule;
  v_good scan;
  v_state text := '新单';
  v_shape text := '';
  v_attempts int := 0;
  v_line text;
BEGIN
  FOR r IN SELECT * FROM scan WHERE wb_id = w.wb_id AND scan_at < m_next() ORDER BY scan_at, scan_id LOOP
    -- 十分钟内的重复扫描不算错
    CONTINUE WHEN r.op = v_good.op AND r.site_id = v_good.site_id AND r.scan_at < v_good.scan_at + interval '10 min';
    SELECT * INTO v_rule FROM trail_rule WHERE state = v_state AND op = r.op;
    IF NOT FOUND THEN
      INSERT INTO trail_fault
      SELECT r.scan_id, r.site_id, '违规', string_agg(op, '或' ORDER BY op) FROM trail_rule WHERE state = v_state AND missing IS NULL;
      v_shape := v_shape || '!';
      CONTINUE;
    END IF;

    IF v_rule.missing IS NOT NULL THEN
      -- 漏了发出是上一站的错，其余是本站的错
      INSERT INTO trail_fault
      VALUES (r.scan_id, CASE v_rule.missing WHEN '发出' THEN v_good.site_id ELSE r.site_id END, '漏扫', v_rule.missing);
      v_shape := v_shape || '(' || left(v_rule.missing, 1) || ')';
    ELSIF r.op = '到达' AND r.site_id NOT IN (w.to_site, hub_of(w.from_site), hub_of(w.to_site)) THEN
      INSERT INTO trail_fault VALUES (r.scan_id, v_good.site_id, '错发', NULL);
    END IF;
    v_attempts := v_attempts + ('派送' IN (r.op, v_rule.missing))::int;
    v_attempts := coalesce(v_attempts, 0);
    v_shape := v_shape || left(r.op, 1);
    v_state := v_rule.next_state;
    v_good := r;
  END LOOP;

  SELECT format('%s【%s】%s', to_char(v_good.scan_at, 'MM/DD HH24:MI'), site_name,
                CASE v_state WHEN '已签收' THEN '已签收，感谢使用' WHEN '派送中' THEN format('第%s次派送', v_attempts) ELSE v_good.op END)
    INTO v_line FROM site WHERE site_id = v_good.site_id;
  INSERT INTO trail_bill
  VALUES (w.wb_id, v_state, regexp_replace(v_shape, '(发到){2,}', '转', 'g'), v_attempts, v_line,
          CASE WHEN v_state NOT LIKE '已%' THEN extract(epoch FROM m_next() - coalesce(v_good.scan_at, w.created)) / 3600 END);
END $$;

DO $$
DECLARE
  w waybill;
BEGIN
  FOR w IN SELECT * FROM waybill WHERE in_month(created) LOOP
    CALL trail_check(w);
  END LOOP;
END $$;

INSERT INTO trail_score (site_id, scans, faults)
SELECT site_id, count(*),
       (SELECT jsonb_object_agg(fault, n)
          FROM (SELECT fault, count(*) AS n FROM trail_fault f WHERE f.site_id = s.site_id GROUP BY 1) counted)
  FROM scan s
 WHERE in_month(scan_at)
 GROUP BY site_id;

-- 每百次扫描里，一次漏扫扣 2 分，违规扣 3 分，错发扣 5 分
UPDATE trail_score
   SET score = greatest(100 - 100.0 * (2 * (faults ->> '漏扫')::int + 3 * coalesce((faults ->> '违规')::int, 0)
                                       + 5 * coalesce((faults ->> '错发')::int, 0)) / scans, 40);

UPDATE trail_score t
   SET grade = CASE WHEN k.share <= 0.2 THEN '优' WHEN k.share <= 0.8 THEN '中' ELSE '差' END
  FROM (SELECT site_id, cume_dist() OVER (ORDER BY score DESC) AS share FROM trail_score WHERE scans >= 60) k
 WHERE k.site_id = t.site_id;
