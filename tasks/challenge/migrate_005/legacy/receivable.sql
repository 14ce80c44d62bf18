-- 应收账款：分三轮把回款勾到账单上，再做账龄、计提坏账和停发判断。
CREATE TABLE ar_match (pay_id int, inv_id int, round_no int, amount numeric(9,2), PRIMARY KEY (pay_id, inv_id, round_no));
CREATE TABLE ar_aging (
  cust_id int PRIMARY KEY, not_due numeric(10,2), d30 numeric(10,2), d90 numeric(10,2), older numeric(10,2), advance numeric(10,2),
  provision numeric(10,2), days_to_pay int, on_hold boolean);

CREATE TEMP TABLE ar_inv AS
SELECT inv_id, cust_id, issued, amount, amount AS rest,
       coalesce(due, (date_trunc('month', issued) + interval '2 months - 1 day')::date) AS due
  FROM invoice WHERE issued <= m_last() AND amount > 0;
CREATE TEMP TABLE ar_pay AS
SELECT pay_id, cust_id, paid_on, memo, amount AS rest FROM payment WHERE paid_on <= m_last() AND amount > 0
UNION ALL  -- 红字账单当作回款
SELECT -inv_id, cust_id, issued, NULL, -amount FROM invoice WHERE issued <= m_last() AND amount < 0;

CREATE FUNCTION ar_apply(p_pay int, p_inv int, p_round int) RETURNS numeric LANGUAGE plpgsql STRICT AS $$
DECLARE
  v_amount numeric;
  v_left numeric;
BEGIN
  SELECT least(p.rest, i.rest) INTO v_amount FROM ar_pay p, ar_inv i WHERE p.pay_id = p_pay AND i.inv_id = p_inv;
  UPDATE ar_inv SET rest = rest - v_amount WHERE inv_id = p_inv;
  UPDATE ar_pay SET rest = rest - v_amount WHERE pay_id = p_pay RETURNING rest INTO v_left;
  IF v_amount > 0 THEN
    INSERT INTO ar_match VALUES (p_pay, p_inv, p_round, v_amount);
  END IF;
  RETURN v_left;
END $$;

DO $$
DECLARE
  r record;
  q record;
  v_inv int;
BEGIN
  -- 第一轮：附言里写了账单号。认不出付款人的，也由此认领
  FOR r IN SELECT * FROM ar_pay WHERE memo ~* 'ZD-?\d' ORDER BY paid_on, pay_id LOOP
    SELECT * INTO q FROM ar_inv WHERE inv_id = substring(upper(r.memo) FROM 'ZD-?(\d{1,5})')::int;
    CONTINUE WHEN NOT FOUND OR q.cust_id <> r.cust_id;
    UPDATE ar_pay SET cust_id = q.cust_id WHERE pay_id = r.pay_id;
    PERFORM ar_apply(r.pay_id, q.inv_id, 1);
  END LOOP;

  -- 第二轮：余额正好相等的，勾最新的一张
  FOR r IN SELECT * FROM ar_pay WHERE rest > 0 ORDER BY paid_on, pay_id LOOP
    SELECT inv_id INTO v_inv FROM ar_inv WHERE cust_id = r.cust_id AND rest = r.rest ORDER BY issued DESC, inv_id LIMIT 1;
    PERFORM ar_apply(r.pay_id, v_inv, 2);
  END LOOP;

  -- 第三轮：先到期的先勾
  FOR r IN SELECT * FROM ar_pay WHERE rest > 0 ORDER BY paid_on, pay_id LOOP
    FOR v_inv IN SELECT inv_id FROM ar_inv WHERE cust_id = r.cust_id AND rest > 0 ORDER BY due, inv_id LOOP
      EXIT WHEN ar_apply(r.pay_id, v_inv, 3) = 0;
    END LOOP;
  END LOOP;
END $$;

-- 五元以内的尾差不再追
UPDATE ar_inv SET rest = 0 WHERE rest <= 5 AND rest < amount;

INSERT INTO ar_aging (cust_id, not_due, d30, d90, older, provision)
SELECT cust_id,
       sum(rest) FILTER (WHERE band = 0), sum(rest) FILTER (WHERE band = 1),
       sum(rest) FILTER (WHERE band = 2), sum(rest) FILTER (WHERE band >= 3),
       sum(round(rest * (ARRAY[0.05, 0.2, 0.5])[band], 2))
  FROM (SELECT cust_id, rest, width_bucket(m_last() - due, ARRAY[1, 31, 91, 181]) AS band FROM ar_inv WHERE rest > 0) open_items
 GROUP BY cust_id;

INSERT INTO ar_aging (cust_id, advance)
SELECT coalesce(cust_id, 0), sum(rest) FROM ar_pay WHERE rest > 0 GROUP BY 1
ON CONFLICT (cust_id) DO UPDATE SET advance = excluded.advance;

-- 按金额加权的回款天数，不含红字
UPDATE ar_aging a
   SET days_to_pay = s.days
  FROM (SELECT i.cust_id, sum(m.amount * greatest(p.paid_on - i.issued, 0)) / sum(m.amount) AS days
          FROM ar_match m JOIN ar_inv i USING (inv_id) JOIN payment p USING (pay_id)
         GROUP BY 1) s
 WHERE s.cust_id = a.cust_id;

UPDATE ar_aging a
   SET on_hold = a.older > 500 OR coalesce(a.not_due, 0) + coalesce(a.d30, 0) + coalesce(a.d90, 0) > c.credit
  FROM customer c
 WHERE c.cust_id = a.cust_id AND c.terms <> '现结';
