-- 考勤与工资月结。每月 3 号由人事手工执行。

-- 某人某天的班次：取最近生效的排班，按循环推算；没有生效日的是入职时的默认排班
CREATE FUNCTION shift_of(e emp, d date) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT cycle[(d - coalesce(from_date, e.hired)) % cardinality(cycle) + 1]
    FROM roster, string_to_array(pattern, ',', '') AS cycle
   WHERE emp_id = e.emp_id AND (from_date > d) IS NOT TRUE
   ORDER BY from_date DESC, roster_id DESC LIMIT 1
$$;

CREATE FUNCTION minutes(m tsmultirange) RETURNS int LANGUAGE sql IMMUTABLE AS $$
  SELECT (extract(epoch FROM sum(upper(r) - lower(r))) / 60)::int FROM unnest(m) AS r
$$;

CREATE PROCEDURE build_attendance(p_first date, p_last date) LANGUAGE plpgsql AS $$
DECLARE
  e emp;
  s shift;
  d date;
  v_plan tsrange;
  v_leave tsmultirange;
  v_due tsmultirange;
  v_in timestamp;
  v_out timestamp;
  v_used timestamp;
  v_late int;
  v_ot int;
  v_free int;
  v_tags text[];
BEGIN
  FOR e IN SELECT * FROM emp ORDER BY emp_id LOOP
    v_used := '-infinity';
    v_free := 2;  -- 每月两次 10 分钟以内的迟到不计
    FOR d IN SELECT generate_series(greatest(p_first, e.hired), least(p_last, e.left_on), '1 day') LOOP
      SELECT * INTO s FROM shift WHERE code = shift_of(e, d);
      v_tags := '{}';
      IF s IS NULL THEN  -- 休息日：只看白天有没有来加班
        SELECT min(punch_at), max(punch_at) INTO v_in, v_out FROM punch
         WHERE badge = e.badge AND punch_at > v_used AND punch_at BETWEEN d + time '06:00' AND d + time '22:00';
        CONTINUE WHEN v_out - v_in < interval '2 hours' OR v_in IS NULL;
        INSERT INTO att_day (emp_id, work_date, first_in, last_out, ot_min, remark)
        VALUES (e.emp_id, d, v_in, v_out, least(extract(hour FROM v_out - v_in), 8) * 60, '休息日加班');
        v_used := v_out;
        CONTINUE;
      END IF;

      v_plan := tsrange(d + s.start_min * interval '1 min', d + (s.end_min <= s.start_min)::int + s.end_min * interval '1 min');
      -- 没有结束时间的假一直有效；起止填反的不算
      SELECT range_agg(tsrange(from_at, to_at)) * multirange(v_plan) INTO v_leave FROM leave_req
       WHERE emp_id = e.emp_id AND state IS DISTINCT FROM '驳回' AND NOT coalesce(to_at < from_at, false);
      v_due := multirange(v_plan) - coalesce(v_leave, '{}');
      -- 班前 2 小时到班后 5 小时的打卡算本班的，前一天用过的不再用
      SELECT min(punch_at), nullif(max(punch_at), min(punch_at)) INTO v_in, v_out FROM punch
       WHERE badge = e.badge AND punch_at > v_used
         AND punch_at <@ tsrange(lower(v_plan) - interval '2 hours', upper(v_plan) + interval '5 hours');
      v_used := greatest(v_used, v_in, v_out);

      v_late := greatest(extract(epoch FROM v_in - lower(v_due)) / 60, 0);
      IF v_late BETWEEN 1 AND 10 AND v_free > 0 THEN
        v_free := v_free - 1;
        v_late := 0;
        v_tags := v_tags || '豁免'::text;
      END IF;
      v_ot := greatest(extract(epoch FROM v_out - upper(v_plan))::int / 1800, 0) * 30;
      IF isempty(v_due) THEN
        v_tags := v_tags || '全天假'::text;
      ELSIF v_in IS NULL THEN
        v_tags := v_tags || '旷工'::text;
      ELSIF NOT v_out >= upper(v_due) THEN
        v_tags := v_tags || ('早退' || to_char(upper(v_due) - v_out, 'FMHH24:MI'));
      END IF;
      IF upper(v_plan)::date > d THEN v_tags := '夜班'::text || v_tags; END IF;
      INSERT INTO att_day VALUES (e.emp_id, d, s.code, v_in, v_out, minutes(multirange(v_plan)) - s.break_min,
                                  minutes(v_leave), v_late, v_ot, array_to_string(v_tags, '、'));
    END LOOP;
  END LOOP;
END $$;

-- 计件：阶梯单价，超出部分按高一档
CREATE FUNCTION piece_amount(p_item text, p_qty int) RETURNS numeric LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
  t record;
  v_sum numeric(10,2) := 0;
BEGIN
  FOR t IN SELECT min_qty, price FROM piece_rate WHERE item = p_item AND min_qty < p_qty ORDER BY min_qty DESC LOOP
    v_sum := v_sum + (p_qty - t.min_qty) * t.price;
    p_qty := t.min_qty;
  END LOOP;
  RETURN CASE WHEN FOUND THEN v_sum END;
END $$;

CREATE PROCEDURE pay_one(e emp, p_first date, p_last date) LANGUAGE plpgsql AS $$
DECLARE
  a record;
  slip pay_slip;
  v_hourly numeric(6,2) := e.base_pay / 21.75 / 8;
  v_years int := extract(year FROM age(p_last, e.hired));
  v_taxable numeric;
BEGIN
  slip.emp_id := e.emp_id;
  slip.slip_no := to_char(p_first, 'YYMM') || to_char(nextval('slip_seq'), '0000');
  -- 同一天同一工序重复录入的，以最后一次为准
  INSERT INTO pay_piece (emp_id, item, qty, amount)
  SELECT e.emp_id, item, sum(qty::int), piece_amount(item, sum(qty::int)::int)
    FROM (SELECT DISTINCT ON (work_date, item) item, qty FROM piece
           WHERE emp_id = e.emp_id AND work_date BETWEEN p_first AND p_last ORDER BY work_date, item, rec_id DESC) latest
   GROUP BY item;
  slip.piece_pay := (SELECT sum(amount) FROM pay_piece WHERE emp_id = e.emp_id);

  SELECT coalesce(sum(plan_min), 0) AS plan, coalesce(sum(leave_min), 0) AS on_leave,
         count(*) FILTER (WHERE remark LIKE '%旷工') AS absent, count(*) FILTER (WHERE remark ^@ '夜班' AND last_out IS NOT NULL) AS nights,
         sum(ot_min * CASE WHEN shift_code IS NULL THEN 4 ELSE 3 END / 2) / 60 AS ot_hours,
         sum((late_min + 14) / 15) AS late_units, bool_and(late_min = 0 AND leave_min IS NULL) AS perfect
    INTO a FROM att_day WHERE emp_id = e.emp_id;
  slip.base := greatest(e.base_pay * (100 - 100 * a.on_leave / a.plan) / 100, e.base_pay * 0.4);
  slip.overtime := least(a.ot_hours, 36) * v_hourly;
  slip.fine := least(a.late_units * 10 + a.absent * 16 * v_hourly, slip.base * 0.2);
  slip.bonus := least(v_years, 10) * 50 + a.nights * 12.5 + CASE WHEN a.perfect AND a.absent = 0 THEN 200 ELSE 0 END;

  -- 累计预扣法；同名的专项扣除只算最后一条
  v_taxable := slip.base + slip.overtime + coalesce(slip.piece_pay, 0) + slip.bonus - slip.fine;
  slip.net := v_taxable;
  v_taxable := e.ytd_taxable + v_taxable - 5000 - coalesce((
    SELECT sum(least(nullif(value, '')::int, 2000))
      FROM jsonb_each_text((SELECT jsonb_object_agg(split_part(x, ':', 1), split_part(x, ':', 2) ORDER BY n)
                              FROM unnest(string_to_array(e.deductions, ';')) WITH ORDINALITY AS u (x, n)))), 0);
  slip.tax := greatest(v_taxable * (ARRAY[0.03, 0.1, 0.2])[width_bucket(v_taxable, ARRAY[0, 36000, 144000]::numeric[])]
                       - (ARRAY[0, 2520, 16920])[width_bucket(v_taxable, ARRAY[0, 36000, 144000]::numeric[])] - e.ytd_tax, 0);
  slip.net := slip.net - slip.tax;
  slip.note := concat(e.emp_name, '（' || e.workshop || '）', '工龄', age(p_last, e.hired), '，实发', to_char(slip.net, 'FM9,999.99'));
  INSERT INTO pay_slip SELECT slip.*;
END $$;

CREATE PROCEDURE month_end(p_first date) LANGUAGE plpgsql AS $$
DECLARE
  v_last date := p_first + interval '1 month - 1 day';
  e emp;
BEGIN
  CALL build_attendance(p_first, v_last);
  -- 一个人算不出来不影响别人，由人事手工补发
  FOR e IN SELECT * FROM emp WHERE emp_id IN (SELECT emp_id FROM att_day) ORDER BY workshop DESC, badge LOOP
    BEGIN
      CALL pay_one(e, p_first, v_last);
    EXCEPTION WHEN data_exception OR integrity_constraint_violation THEN
      INSERT INTO pay_error VALUES (e.emp_id, SQLSTATE);
    END;
  END LOOP;

  UPDATE pay_piece p SET vs_median = p.qty - m.median
    FROM (SELECT item, percentile_cont(0.5) WITHIN GROUP (ORDER BY qty) AS median FROM pay_piece GROUP BY item) m
   WHERE m.item = p.item;
  -- 各车间计件前三名，每人奖 88 元，不计税
  UPDATE pay_slip s SET place = r.place, bonus = s.bonus + 88, net = s.net + 88, note = s.note || '，奖金' || s.bonus
    FROM (SELECT emp_id, rank() OVER (PARTITION BY workshop ORDER BY piece_pay DESC) AS place FROM pay_slip JOIN emp USING (emp_id)) r
   WHERE r.emp_id = s.emp_id AND r.place <= 3;
END $$;

CALL month_end('${month}-01');
