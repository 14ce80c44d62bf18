-- 面单号稽核：单号是两位字母、三位号段、五位流水和一位校验码。查错号、重号、串号和跳号。
CREATE TABLE no_problem (wb_id int PRIMARY KEY, problem text, suggestion text);
CREATE TABLE no_block (
  block text PRIMARY KEY, owner int, used int, first_serial int, last_serial int, missing int, gaps text, out_of_order int, charge numeric(7,2));

-- 万国邮联 S10 的加权模 11 算法
CREATE FUNCTION s10_digit(p_digits text) RETURNS int LANGUAGE plpgsql IMMUTABLE STRICT AS $$
DECLARE
  c_weights CONSTANT int[] := '[0:7]={8,6,4,2,3,5,9,7}';
  v_sum int := 0;
BEGIN
  FOR i IN 0 .. 7 LOOP
    v_sum := v_sum + (ascii(substr(p_digits, i + 1)) - 48) * c_weights[i];
  END LOOP;
  RETURN CASE 11 - v_sum % 11 WHEN 10 THEN 0 WHEN 11 THEN 5 ELSE 11 - v_sum % 11 END;
END $$;

CREATE FUNCTION number_ok(p_no text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE WHEN p_no ~ '^SD\d{9}$' THEN s10_digit(substr(p_no, 3, 8)) = right(p_no, 1)::int ELSE false END
$$;

-- 先当作形近的字母，再当作相邻两位写反了；有几种改法都对的，不给建议
CREATE FUNCTION repair_number(p_no text) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  v_try text;
  v_found text;
BEGIN
  p_no := upper(left(p_no, 2)) || translate(substr(p_no, 3), 'OIlB -', '0118');
  IF number_ok(p_no) THEN
    RETURN p_no;
  END IF;
  FOR i IN 6 .. length(p_no) - 1 LOOP
    v_try := overlay(p_no PLACING reverse(substr(p_no, i, 2)) FROM i);
    IF number_ok(v_try) THEN
      IF v_found IS NOT NULL THEN
        RETURN NULL;
      END IF;
      v_found := v_try;
    END IF;
  END LOOP;
  RETURN v_found;
END $$;

CREATE TEMP TABLE no_used AS
SELECT wb_id, from_site, created, wb_no, substr(fixed, 3, 3) AS block, substr(fixed, 6, 5)::int AS serial_no, fixed
  FROM (SELECT *, repair_number(wb_no) AS fixed FROM waybill WHERE created < m_next()) w;

-- 号段归用得最多的网点
INSERT INTO no_block (block, owner, used, first_serial, last_serial)
SELECT block, mode() WITHIN GROUP (ORDER BY from_site), count(DISTINCT serial_no), min(serial_no), max(serial_no)
  FROM no_used WHERE block IS NOT NULL GROUP BY block;

-- 一票只记最先查到的问题
INSERT INTO no_problem
SELECT wb_id, CASE WHEN length(wb_no) = 11 THEN '错号' ELSE '位数不对' END, fixed
  FROM no_used WHERE in_month(created) AND wb_no IS DISTINCT FROM fixed;
INSERT INTO no_problem
SELECT wb_id, '重号', '首用于' || to_char(first_used, 'Mon FMDDth')
  FROM (SELECT *, min(created) OVER (PARTITION BY fixed) AS first_used FROM no_used) u
 WHERE in_month(created) AND created > first_used
ON CONFLICT DO NOTHING;
INSERT INTO no_problem
SELECT u.wb_id, '串号', s.site_name
  FROM no_used u JOIN no_block b USING (block) JOIN site s ON s.site_id = b.owner
 WHERE in_month(u.created) AND hub_of(u.from_site) <> hub_of(b.owner)
ON CONFLICT DO NOTHING;

DO $$
DECLARE
  b no_block;
  v_serial int;
  v_prev int;
  v_gaps text[];
BEGIN
  FOR b IN SELECT * FROM no_block LOOP
    v_prev := NULL;
    v_gaps := '{}';
    b.missing := 0;
    FOR v_serial IN SELECT DISTINCT serial_no FROM no_used WHERE block = b.block ORDER BY 1 LOOP
      -- 跳过 50 个以上是换了一卷，不算丢
      IF v_serial - v_prev BETWEEN 2 AND 50 THEN
        b.missing := b.missing + v_serial - v_prev - 1;
        v_gaps := v_gaps || concat(v_prev + 1, '~' || nullif(v_serial - 1, v_prev + 1));
      END IF;
      v_prev := v_serial;
    END LOOP;
    UPDATE no_block
       SET missing = b.missing,
           gaps = array_to_string(v_gaps[:4], ',') || CASE WHEN cardinality(v_gaps) > 4 THEN '等' || cardinality(v_gaps) || '处' ELSE '' END,
           charge = greatest(b.missing - b.used / 20, 0) * 0.35,
           out_of_order = (SELECT count(*)
                             FROM (SELECT serial_no < max(serial_no) OVER (ORDER BY created::date GROUPS UNBOUNDED PRECEDING EXCLUDE GROUP) AS back
                                     FROM no_used WHERE block = b.block) t
                            WHERE back)
     WHERE block = b.block;
  END LOOP;
END $$;
