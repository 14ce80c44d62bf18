-- 月度返利的银行代付文件：定长记录，分批，每批带一条汇总；另出给财务签字的付款单。
CREATE TABLE bank_line (line_no int PRIMARY KEY, content text);
CREATE TABLE bank_slip (batch_no int PRIMARY KEY, items int, total numeric(11,2), in_words text);
CREATE TABLE bank_refused (cust_id int PRIMARY KEY, amount numeric(9,2), reason text);

CREATE FUNCTION luhn_ok(p text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
  SELECT sum(CASE WHEN n % 2 = 0 THEN d::int * 2 / 10 + d::int * 2 % 10 ELSE d::int END) % 10 = 0
    FROM unnest(string_to_array(reverse(p), NULL)) WITH ORDINALITY AS u (d, n)
$$;

-- 银行按 GBK 的字节数定长：汉字和全角符号占两格，不能截半个字
CREATE FUNCTION fixed_width(p text, p_width int) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  v_char text;
  v_out text := '';
BEGIN
  FOREACH v_char IN ARRAY string_to_array(p, NULL) LOOP
    EXIT WHEN p_width < least(octet_length(v_char), 2);
    p_width := p_width - least(octet_length(v_char), 2);
    v_out := v_out || v_char;
  END LOOP;
  RETURN v_out || repeat(' ', p_width);
END $$;

CREATE FUNCTION in_words(p_amount numeric) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  v_digits text := (p_amount * 100)::bigint;
  v_units text := right('仟佰拾万仟佰拾元角分', length(v_digits));
  v_out text := '';
BEGIN
  FOR i IN 1 .. length(v_digits) LOOP
    v_out := v_out || translate(substr(v_digits, i, 1), '0123456789', '零壹贰叁肆伍陆柒捌玖') || substr(v_units, i, 1);
  END LOOP;
  v_out := regexp_replace(v_out, '零[仟佰拾角分]', '零', 'g');
  v_out := regexp_replace(v_out, '零+', '零', 'g');
  v_out := regexp_replace(v_out, '零([万元])', '\1');
  RETURN '人民币' || regexp_replace(v_out, '零$', '整');
END $$;

-- 返利：本月运费的 3%，超过 300 元的部分 6%；推荐人另得被推荐客户运费的 1%
CREATE TEMP TABLE bank_due AS
WITH spent AS (
  SELECT cust_id, sum(freight) AS freight FROM waybill WHERE in_month(created) GROUP BY 1
)
SELECT c.cust_id, c.cust_name, translate(c.bank_acct, ' -', '') AS acct,
       (coalesce(s.freight * 0.03 + greatest(s.freight - 300, 0) * 0.03, 0)
        + coalesce((SELECT sum(trunc(f.freight * 0.01, 2)) FROM customer k JOIN spent f USING (cust_id)
                     WHERE k.referrer = c.cust_id AND k.cust_id <> c.cust_id), 0))::numeric(9,2) AS amount
  FROM customer c LEFT JOIN spent s USING (cust_id)
 WHERE c.terms <> '现结';

WITH checked AS (
  SELECT cust_id, amount,
         CASE WHEN amount < 1 THEN '不足一元'
              WHEN coalesce(acct, '') = '' THEN '没有账号'
              WHEN length(acct) NOT IN (16, 19) THEN '账号' || length(acct) || '位'
              WHEN NOT luhn_ok(acct) THEN '账号校验失败' END AS reason
    FROM bank_due
), dropped AS (
  DELETE FROM bank_due d USING checked c WHERE c.cust_id = d.cust_id AND c.reason IS NOT NULL RETURNING c.*
)
INSERT INTO bank_refused SELECT * FROM dropped WHERE amount > 0;

CREATE TEMP SEQUENCE bank_line_no;

CREATE PROCEDURE close_batch(p_batch int, p_items int, p_total numeric, p_hash int) LANGUAGE sql AS $$
  INSERT INTO bank_line
  VALUES (nextval('bank_line_no'), 'T' || to_char(p_batch, 'FM000') || to_char(p_items, '999') || to_char(p_total, '999G990D00') || upper(to_hex(p_hash)));
  INSERT INTO bank_slip VALUES (p_batch, p_items, p_total, in_words(p_total));
$$;

DO $$
DECLARE
  r record;
  v_batch int := 1;
  v_items int := 0;
  v_total numeric := 0;
  v_hash int := 0;
  v_bank text;
BEGIN
  INSERT INTO bank_line VALUES (nextval('bank_line_no'), 'H' || to_char(add_workdays(m_last(), 3), 'YYYYMMDD') || fixed_width('顺达快运返利', 16) || '|');
  FOR r IN SELECT *, left(acct, 6) AS bank FROM bank_due ORDER BY left(acct, 6), amount DESC, cust_id LOOP
    -- 一批只付一家银行，至多 8 笔、150 元；单笔超限的独占一批
    IF v_items > 0 AND (r.bank <> v_bank OR v_items = 8 OR v_total + r.amount > 150) THEN
      CALL close_batch(v_batch, v_items, v_total, v_hash);
      v_batch := v_batch + 1;
      v_items := 0;
      v_total := 0;
    END IF;
    v_bank := r.bank;
    v_items := v_items + 1;
    v_total := v_total + r.amount;
    v_hash := (v_hash * 31 + right(r.acct, 4)::int # (r.amount * 100)::int) % 65521;
    INSERT INTO bank_line
    VALUES (nextval('bank_line_no'),
            format('D%s%-19s%s%10s|', to_char(v_items, 'FM00'), r.acct, fixed_width(r.cust_name, 15), (r.amount * 100)::int));
  END LOOP;
  CALL close_batch(v_batch, v_items, v_total, v_hash);
END $$;
