-- 跨境件申报：展开下单接口传来的商品清单，计税，按收件人的额度放行或退单，并生成回执。
CREATE TABLE customs_line (wb_id int, line_no int, item text, hs text, qty int, value_cny numeric(9,2), rate numeric(4,3), tax numeric(9,2), PRIMARY KEY (wb_id, line_no));
CREATE TABLE customs_bill (wb_id int PRIMARY KEY, buyer text, value_cny numeric(9,2), tax numeric(9,2), quota_left numeric(9,2), receipt jsonb);

-- 税则：取最长的前缀；单价达到 from_price 才适用
CREATE TEMP TABLE tariff_rule (prefix text, from_price numeric, rate numeric);
INSERT INTO tariff_rule VALUES
  ('', 0, 0.2), ('04', 0, 0.13), ('19', 0, 0.13), ('22', 0, 0.5), ('2202', 0, 0.13), ('33', 0, 0.2), ('3304', 300, 0.5),
  ('49', 0, 0.091), ('85', 0, 0.13), ('91', 0, 0.2), ('91', 1000, 0.5);

CREATE FUNCTION to_cny(p_amount numeric, p_currency text) RETURNS numeric LANGUAGE sql IMMUTABLE AS $$
  SELECT round(p_amount * CASE upper(p_currency) WHEN 'USD' THEN 7.1 WHEN 'HKD' THEN 0.915 WHEN 'JPY' THEN 0.0475 ELSE 1 END, 2)
$$;

CREATE PROCEDURE customs_lines(p_wb int, p_doc jsonb) LANGUAGE plpgsql AS $$
DECLARE
  r record;
  v_items jsonb := p_doc -> 'items';
  v_item jsonb;
  v_qty int;
  v_unit numeric;
  v_hs text;
  v_rate numeric;
BEGIN
  -- 老版本的接口只有一件商品时不套数组
  IF jsonb_typeof(v_items) = 'object' THEN
    v_items := jsonb_build_array(v_items);
  END IF;
  FOR r IN SELECT * FROM jsonb_array_elements(v_items) WITH ORDINALITY AS e (item, n) LOOP
    -- 商品没写的字段，用整单的 defaults
    v_item := coalesce(p_doc -> 'defaults', '{}') || r.item;
    CONTINUE WHEN v_item @> '{"gift": true}' AND r.n > 1;
    v_qty := coalesce((v_item ->> 'qty')::numeric, 1);
    v_unit := to_cny((v_item ->> 'price')::numeric, v_item ->> 'ccy');
    v_hs := rpad(replace(v_item ->> 'hs', '.', ''), 6, '0');
    SELECT rate INTO v_rate FROM tariff_rule
     WHERE starts_with(v_hs, prefix) AND from_price <= v_unit ORDER BY length(prefix) DESC, from_price DESC LIMIT 1;
    INSERT INTO customs_line
    VALUES (p_wb, r.n, coalesce(v_item #>> '{name,zh}', v_item #>> '{name,en}', v_item ->> 'name'), v_hs, v_qty,
            v_unit * v_qty, v_rate, v_unit * v_qty * coalesce(v_rate, 0.5));
  END LOOP;
END $$;

DO $$
DECLARE
  r record;
  v record;
  v_buyer text;
  v_left numeric;
  v_status text;
  v_tax numeric;
BEGIN
  FOR r IN SELECT wb_id, wb_no, extra::jsonb AS doc FROM waybill
            WHERE in_month(created) AND extra::jsonb ? 'items' ORDER BY created, wb_id LOOP
    CALL customs_lines(r.wb_id, r.doc);
    SELECT count(*) AS lines, sum(qty) AS pieces, sum(value_cny) AS worth, sum(tax) AS tax,
           jsonb_agg(line_no ORDER BY line_no) FILTER (WHERE rate IS NULL) AS unclear
      INTO v FROM customs_line WHERE wb_id = r.wb_id;
    v_buyer := upper(r.doc -> 'buyer' ->> 'id');
    -- 每人每月 3000 元的额度
    SELECT coalesce(min(quota_left), 3000) INTO v_left FROM customs_bill WHERE buyer = v_buyer;

    v_status := CASE
      WHEN v_buyer IS NULL THEN '缺少实名'
      WHEN v.lines = 0 THEN '清单为空'
      WHEN v.worth > 2000 AND v.pieces > 1 THEN '超过限值'  -- 不可分割的单件不受限
      WHEN v.worth > v_left THEN '额度不足'
      ELSE '放行' END;
    v_tax := NULL;
    IF v_status = '放行' THEN
      v_left := v_left - v.worth;
      v_tax := CASE WHEN v.tax <= 50 THEN 0 ELSE v.tax END;  -- 50 元以内免征
    END IF;
    INSERT INTO customs_bill
    VALUES (r.wb_id, v_buyer, v.worth, v_tax, v_left,
            jsonb_strip_nulls(jsonb_build_object(
              'no', r.wb_no, 'status', v_status, 'unclear', v.unclear, 'lastTag', r.doc -> 'tags' -> -1,
              'payer', CASE WHEN v_tax > 0 THEN CASE WHEN r.doc -> 'tags' ? '包税' THEN '寄方' ELSE '收方' END END)));
  END LOOP;
END $$;

-- 退单的不留明细；免征的把明细的税额也清零
DELETE FROM customs_line l USING customs_bill b WHERE b.wb_id = l.wb_id AND b.receipt ->> 'status' IN ('缺少实名', '超过限值');
UPDATE customs_line l SET tax = 0 FROM customs_bill b WHERE b.wb_id = l.wb_id AND b.tax = 0;
