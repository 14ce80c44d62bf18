-- 车辆折旧：从购入的次月起逐月重算到本月，再生成本月的记账凭证。
CREATE TABLE dep_year (vehicle_id int, fiscal_year int, months int, amount numeric(10,2), closing numeric(10,2), PRIMARY KEY (vehicle_id, fiscal_year));
CREATE TABLE dep_voucher (voucher_no text, line_no int, account text, debit numeric(10,2), credit numeric(10,2), PRIMARY KEY (voucher_no, line_no));

CREATE TEMP TABLE dep_now (vehicle_id int, site_id int, amount numeric(10,2), book numeric(10,2));

CREATE PROCEDURE depreciate(v vehicle) LANGUAGE plpgsql AS $$
DECLARE
  v_salvage numeric(10,0) := v.cost * 0.05;
  v_book numeric(10,2) := v.cost;
  v_year_open numeric(10,2);
  v_amount numeric(10,2);
  v_month date := date_trunc('month', v.bought);
  v_years int := (v.life_months + 11) / 12;
  v_now numeric := 0;
BEGIN
  FOR i IN 1 .. v.life_months LOOP
    v_month := v_month + interval '1 month';
    EXIT WHEN v_month > m_first() OR v_month > v.sold_on;
    IF i % 12 = 1 THEN
      v_year_open := v_book;
    END IF;
    IF i = v.life_months THEN
      v_amount := v_book - v_salvage;  -- 最后一个月提足
    ELSIF v.method = '双倍余额' AND v.life_months - i >= 24 THEN
      v_amount := v_year_open * 2 / v.life_months;
    ELSIF v.method = '双倍余额' THEN  -- 最后两年改直线
      v_amount := (v_book - v_salvage) / (v.life_months - i + 1);
    ELSIF v.method = '年数总和' THEN
      v_amount := (v.cost - v_salvage) * (v_years - i / 12) / (v_years * (v_years + 1) / 2 * 12);
    ELSE
      v_amount := trunc((v.cost - v_salvage) / v.life_months, 1);
    END IF;
    v_amount := least(v_amount, v_book - v_salvage);
    v_book := v_book - v_amount;

    -- 财年从四月开始
    INSERT INTO dep_year AS d
    VALUES (v.vehicle_id, extract(year FROM v_month - interval '3 months'), 1, v_amount, v_book)
    ON CONFLICT (vehicle_id, fiscal_year) DO UPDATE
      SET months = d.months + 1, amount = d.amount + excluded.amount, closing = excluded.closing
      WHERE excluded.amount > 0;
    IF v_month = m_first() THEN
      v_now := v_amount;
    END IF;
  END LOOP;
  INSERT INTO dep_now VALUES (v.vehicle_id, v.site_id, v_now, v_book);
END $$;

DO $$
DECLARE
  v vehicle;
  r record;
  v_no int := 0;
  v_voucher text;
  v_gain numeric;
BEGIN
  FOR v IN SELECT * FROM vehicle LOOP
    CALL depreciate(v);
  END LOOP;

  -- 每个机构一张计提凭证
  FOR r IN SELECT site_id, site_name, sum(amount) AS amount FROM dep_now JOIN site USING (site_id)
            GROUP BY 1, 2 ORDER BY site_name, site_id LOOP
    v_no := v_no + 1;
    CONTINUE WHEN r.amount = 0;
    v_voucher := '转' || to_char(m_first(), 'YYMM') || '-' || lpad(v_no::text, 3, '0');
    INSERT INTO dep_voucher VALUES
      (v_voucher, 1, '运输成本/' || r.site_name, r.amount, NULL),
      (v_voucher, 2, '累计折旧', NULL, r.amount);
  END LOOP;

  -- 本月卖掉的车，每辆一张处置凭证。售价含 13% 的增值税
  FOR r IN SELECT * FROM vehicle JOIN dep_now USING (vehicle_id) WHERE in_month(sold_on) ORDER BY sold_for DESC, vehicle_id LOOP
    v_no := v_no + 1;
    v_voucher := '转' || to_char(r.sold_on, 'YYMM') || '-' || lpad(v_no::text, 3, '0');
    v_gain := coalesce(round(r.sold_for / 1.13, 2), 0) - r.book;
    INSERT INTO dep_voucher
    SELECT v_voucher, row_number() OVER (ORDER BY n), account, debit, credit
      FROM (VALUES (1, '银行存款', r.sold_for, NULL),
                   (2, '累计折旧', r.cost - r.book, NULL),
                   (3, '固定资产/' || r.plate, NULL, r.cost),
                   (4, '销项税额', NULL, r.sold_for - round(r.sold_for / 1.13, 2)),
                   (5, '处置损益', nullif(greatest(-v_gain, 0), 0), nullif(greatest(v_gain, 0), 0))) AS t (n, account, debit, credit)
     WHERE coalesce(debit, credit) <> 0;
  END LOOP;
END $$;
