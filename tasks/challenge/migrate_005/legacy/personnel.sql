-- 人事月报：核验身份证，算年假、退休日期和离职补偿，列出下月的提醒。
CREATE TABLE hr_profile (
  staff_id int PRIMARY KEY, id18 text, id_problem text, sex text, born date, service text, leave_days numeric(3,1),
  retire_on date, severance numeric(9,2));
CREATE TABLE hr_reminder (staff_id int, matter text, due date, handle_by date, PRIMARY KEY (staff_id, matter));

CREATE FUNCTION id_check_char(p17 text) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  v_sum int := 0;
BEGIN
  FOR i IN 1 .. 17 LOOP
    v_sum := (v_sum + substr(p17, i, 1)::int) * 2 % 11;
  END LOOP;
  RETURN substr('10X98765432', v_sum + 1, 1);
END $$;

-- 渐进式延迟退休：男职工从 1965 年出生的起每四个月延一个月，女职工从 1975 年出生的起每两个月延一个月
CREATE FUNCTION retire_date(p_born date, p_sex text) RETURNS date LANGUAGE plpgsql IMMUTABLE STRICT AS $$
DECLARE
  v_months int := extract(year FROM p_born) * 12 + extract(month FROM p_born) - 1;
  v_delay int;
BEGIN
  IF p_sex = '男' THEN
    v_delay := least((v_months - 1965 * 12) / 4 + 1, 36);
    RETURN p_born + interval '60 years' + greatest(v_delay, 0) * interval '1 month';
  END IF;
  v_delay := least((v_months - 1975 * 12) / 2 + 1, 60);
  RETURN p_born + make_interval(50, greatest(v_delay, 0));
END $$;

DO $$
DECLARE
  s staff;
  v hr_profile;
  v_until date;
  v_age interval;
  v_year_start date := date_trunc('year', m_first());
  v_months numeric;
BEGIN
  FOR s IN SELECT * FROM staff WHERE hired <= m_last() AND (left_on >= m_first() OR left_on IS NULL) LOOP
    v := NULL;
    v.staff_id := s.staff_id;
    BEGIN
      v.id18 := upper(replace(s.id_card, ' ', ''));
      IF length(v.id18) = 15 THEN  -- 一代证升位
        v.id18 := overlay(v.id18 PLACING '19' FROM 7 FOR 0);
        v.id18 := v.id18 || id_check_char(v.id18);
      END IF;
      IF length(v.id18) <> 18 THEN
        v.id_problem := '位数不对';
      ELSE
        v.sex := CASE substr(v.id18, 17, 1)::int % 2 WHEN 1 THEN '男' ELSE '女' END;
        v.born := to_date(substr(v.id18, 7, 8), 'YYYYMMDD');
        IF right(v.id18, 1) <> id_check_char(v.id18) THEN
          v.id_problem := '校验位应为' || id_check_char(v.id18);
        END IF;
      END IF;
    EXCEPTION WHEN datetime_field_overflow THEN
      v.id_problem := '生日无效';
    END;
    v.retire_on := retire_date(v.born, v.sex);

    v_until := least(s.left_on, m_last());
    v_age := age(v_until + 1, s.hired);
    v.service := to_char(v_age, 'FMYYYY"年"FMMM"个月"');
    -- 年假按今年在职的天数折算，不足半天的不计
    v.leave_days := floor(CASE WHEN v_age >= '20 years' THEN 15 WHEN v_age >= '10 years' THEN 10 WHEN v_age >= '1 year' THEN 5 ELSE 0 END
                          * (v_until - greatest(s.hired, v_year_start) + 1) * 2 / 365) / 2;

    -- 每满一年补一个月工资；余下的满半年按一个月，不满按半个月。高薪的封顶 12 个月
    IF in_month(s.left_on) AND (s.left_on < v.retire_on) IS NOT FALSE THEN
      v_months := extract(year FROM v_age) + CASE WHEN extract(month FROM v_age) >= 6 THEN 1 ELSE 0.5 END;
      v.severance := CASE WHEN s.base_pay > 9000 THEN 9000 * least(v_months, 12) ELSE greatest(s.base_pay, 2490) * v_months END;
    END IF;
    INSERT INTO hr_profile VALUES (v.*);
  END LOOP;
END $$;

-- 同一个证号登记了几个人的，后入职的标为重复
UPDATE hr_profile p
   SET id_problem = concat(p.id_problem || '，', '与', d.first_id, '重复')
  FROM (SELECT staff_id, first_value(staff_id) OVER (PARTITION BY id18 ORDER BY hired, staff_id) AS first_id
          FROM hr_profile JOIN staff USING (staff_id)) d
 WHERE d.staff_id = p.staff_id AND d.first_id <> p.staff_id;

-- 未来三个月里到期的事。合同三年一签，第二次到期后转为无固定期限
INSERT INTO hr_reminder (staff_id, matter, due)
SELECT s.staff_id, e.matter, e.due
  FROM staff s JOIN hr_profile p USING (staff_id)
 CROSS JOIN LATERAL (VALUES
         ('转正', s.hired + CASE s.post WHEN '司机' THEN interval '6 months' ELSE interval '2 months' END - interval '1 day'),
         ('续签', s.hired + interval '3 years -1 day'),
         ('无固定期限', s.hired + interval '6 years'),
         ('生日', p.born + (extract(year FROM age(m_last(), p.born)) + 1) * interval '1 year'),
         ('退休', p.retire_on)) AS e (matter, due)
 WHERE s.left_on IS NULL AND (m_next(), interval '3 months') OVERLAPS (e.due, e.due);

-- 提前五天办，逢休息日再往前挪
DO $$
BEGIN
  UPDATE hr_reminder SET handle_by = due - 5;
  LOOP
    UPDATE hr_reminder SET handle_by = handle_by - 1 WHERE NOT is_workday(handle_by);
    EXIT WHEN NOT FOUND;
  END LOOP;
END $$;
