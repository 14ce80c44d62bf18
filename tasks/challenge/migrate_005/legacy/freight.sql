-- 运费稽核：按过机重量和合同折扣重算本月运单，少收的向客户追缴。
CREATE TABLE freight_audit (
  wb_id int PRIMARY KEY, charge_kg numeric(7,1), price_id int, base numeric(8,2), extras numeric(8,2), diff numeric(8,2), remark text);
CREATE TABLE freight_recover (cust_id int PRIMARY KEY, bills int, short numeric(10,2), excess numeric(10,2), recover int, worst_no text);

-- 体积重。尺寸是手填的，读不懂就当没填
CREATE FUNCTION volume_kg(p_dims text, p_product text) RETURNS numeric LANGUAGE plpgsql IMMUTABLE STRICT AS $$
DECLARE
  v_sides text[] := regexp_split_to_array(p_dims, '[x*×]');
  v_side text;
  v_cm3 int := 1;
BEGIN
  IF cardinality(v_sides) <> 3 THEN
    RETURN NULL;
  END IF;
  FOREACH v_side IN ARRAY v_sides LOOP
    v_cm3 := v_cm3 * v_side::numeric;
  END LOOP;
  RETURN v_cm3 / CASE p_product WHEN '经济' THEN 1200 ELSE 600 END / 10.0;
EXCEPTION WHEN invalid_text_representation THEN
  RETURN NULL;
END $$;

-- 合同折扣有三种写法：85折、0.85、减2
CREATE FUNCTION discounted(p_fee numeric, p_discount text) RETURNS numeric LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  v_number text := substring(p_discount FROM '[0-9.]+');
BEGIN
  IF p_discount LIKE '%折' THEN
    RETURN p_fee * ('0.' || replace(v_number, '.', ''))::numeric;
  ELSIF p_discount LIKE '减%' THEN
    RETURN greatest(p_fee - v_number::numeric, 8);
  ELSIF v_number::numeric <= 1 THEN
    RETURN round(p_fee * v_number::numeric, 1);
  END IF;
  RETURN p_fee;
END $$;

DO $$
DECLARE
  r record;
  v_price price;
  v_scale numeric;
  v_volume numeric;
  v_kg numeric(7,1);
  v_base numeric(8,2);
  v_extras numeric(8,2);
  v_notes text[];
BEGIN
  FOR r IN SELECT w.*, c.discount, c.terms FROM waybill w LEFT JOIN customer c USING (cust_id) WHERE in_month(w.created) LOOP
    v_notes := NULL;
    -- 以最后一次过机的重量为准；与申报相差不到 3% 的按申报
    SELECT weight INTO v_scale FROM scan WHERE wb_id = r.wb_id AND op = '到达' ORDER BY scan_at DESC, scan_id DESC LIMIT 1;
    IF abs(v_scale - r.weight) >= r.weight * 0.03 THEN
      v_notes := array_append(v_notes, '复重' || v_scale);
    ELSE
      v_scale := r.weight;
    END IF;
    v_volume := volume_kg(r.dims, r.product);
    IF v_volume > v_scale THEN
      v_notes := array_append(v_notes, '计泡');
    END IF;
    v_kg := greatest(v_scale, v_volume, 1);
    IF v_kg > 20 THEN
      v_kg := round(v_kg);
    END IF;

    -- 分区价优先于通用价，新价优先于旧价
    SELECT * INTO v_price FROM price
     WHERE product = r.product AND coalesce(zone_no = zone_of(r.from_site, r.to_site), true)
       AND daterange(valid_from, valid_to) @> r.created::date
     ORDER BY zone_no, valid_from DESC, price_id LIMIT 1;
    IF NOT FOUND THEN
      INSERT INTO freight_audit (wb_id, charge_kg, remark) VALUES (r.wb_id, v_kg, '无报价');
      CONTINUE;
    END IF;
    v_base := v_price.first_fee + ceil((v_kg - 1) / v_price.step_kg) * v_price.step_fee;
    IF r.terms <> '现结' THEN
      v_base := discounted(v_base, r.discount);
    END IF;

    v_extras := greatest(r.declared * 0.005, 1);  -- 保价费
    IF r.cod > 0 THEN
      v_extras := v_extras + least(ceil(r.cod / 100), 20);
    END IF;
    IF EXISTS (SELECT FROM holiday WHERE on_day = (r.created + interval '6 hours')::date) THEN
      v_extras := v_extras + v_base * 0.125;
      v_notes := array_append(v_notes, '节日');
    END IF;
    INSERT INTO freight_audit
    VALUES (r.wb_id, v_kg, v_price.price_id, v_base, v_extras, v_base + v_extras - r.freight, array_to_string(v_notes, '/'));
  END LOOP;
END $$;

-- 一元以内的差额不计，多收的抵一半
INSERT INTO freight_recover
SELECT cust_id, count(*), sum(diff) FILTER (WHERE diff > 0), sum(-diff) FILTER (WHERE diff < 0), NULL,
       (array_agg(wb_no ORDER BY diff DESC, wb_id))[1]
  FROM freight_audit JOIN waybill USING (wb_id)
 WHERE diff NOT BETWEEN -1 AND 1 OR price_id IS NULL
 GROUP BY cust_id;
UPDATE freight_recover SET recover = short - coalesce(excess, 0) / 2;
DELETE FROM freight_recover WHERE recover < 10;
