-- 优惠券核销：按下单先后给每票自动选一张最省钱的券，月底给出每张券的状态和各类券的效果。
CREATE TABLE coupon_use (wb_id int PRIMARY KEY, coupon_id int, saved numeric(7,2), passed_over int);
CREATE TABLE coupon_state (coupon_id int PRIMARY KEY, state text, uses_left int, last_day date);
CREATE TABLE coupon_effect (kind text, product text, issued int, used int, saved numeric(9,2), use_rate text);

CREATE TYPE offer_terms AS (kind text, threshold numeric, benefit numeric, ceiling numeric, uses int);

-- 券面文字：满30减5、每满20减3、立减4、8.5折、7折封顶10、免首重；后面可以跟“×3”表示能用三次
CREATE FUNCTION read_offer(p_offer text) RETURNS offer_terms LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  v_text text := split_part(p_offer, '×', 1);
  v_numbers numeric[] := ARRAY(SELECT m[1]::numeric FROM regexp_matches(v_text, '[0-9.]+', 'g') AS m);
  v offer_terms;
BEGIN
  v.uses := coalesce(nullif(split_part(p_offer, '×', 2), '')::int, 1);
  IF v_text LIKE '%满%减%' THEN
    v.kind := CASE WHEN v_text LIKE '每%' THEN '每满减' ELSE '满减' END;
    v.threshold := v_numbers[1];
    v.benefit := v_numbers[2];
  ELSIF v_text LIKE '立减%' THEN
    v.kind := '满减';
    v.benefit := v_numbers[1];
    v.threshold := v.benefit + 0.01;
  ELSIF v_text LIKE '%折%' THEN
    v.kind := '折扣';
    v.benefit := 1 - v_numbers[1] / 10;
    v.ceiling := v_numbers[2];
  ELSE
    v.kind := v_text;
  END IF;
  RETURN v;
END $$;

CREATE FUNCTION saving(t offer_terms, w waybill) RETURNS numeric LANGUAGE sql STABLE AS $$
  SELECT CASE t.kind
           WHEN '满减' THEN CASE WHEN w.freight >= t.threshold THEN t.benefit END
           WHEN '每满减' THEN least(div(w.freight, t.threshold), 4) * t.benefit
           WHEN '折扣' THEN least(trunc(w.freight * t.benefit, 1), t.ceiling)
           WHEN '免首重' THEN least((SELECT min(first_fee) FROM price WHERE product = w.product), w.freight - 1)
         END
$$;

-- 没写截止日的，自生效起 30 天内有效
INSERT INTO coupon_state
SELECT coupon_id, NULL, (read_offer(offer)).uses, coalesce(valid_to, valid_from + 30) FROM coupon;

DO $$
DECLARE
  w waybill;
  r record;
  v_last_day date;
  v_last_cust int;
BEGIN
  FOR w IN SELECT * FROM waybill WHERE in_month(created) AND coalesce(cod, 0) = 0 ORDER BY cust_id, created, wb_id LOOP
    -- 每人每天限用一张
    CONTINUE WHEN (w.cust_id, w.created::date) = (v_last_cust, v_last_day);
    -- 省得一样多时，先用快过期的，再先用限定产品的
    SELECT *, count(*) OVER () - 1 AS others INTO r
      FROM (SELECT c.coupon_id, c.product, s.last_day, saving(read_offer(c.offer), w) AS saved
              FROM coupon c JOIN coupon_state s USING (coupon_id)
             WHERE c.cust_id = w.cust_id AND s.uses_left > 0 AND w.created BETWEEN c.valid_from AND s.last_day
               AND (c.product IS NULL OR position(w.product IN c.product) > 0)) usable
     WHERE saved > 0
     ORDER BY saved DESC, last_day, product, coupon_id LIMIT 1;
    CONTINUE WHEN NOT FOUND;
    INSERT INTO coupon_use VALUES (w.wb_id, r.coupon_id, r.saved, r.others);
    -- 退回的件把券还给客户
    IF NOT EXISTS (SELECT FROM scan WHERE wb_id = w.wb_id AND op = '退回') THEN
      UPDATE coupon_state SET uses_left = uses_left - 1 WHERE coupon_id = r.coupon_id;
    END IF;
    v_last_cust := w.cust_id;
    v_last_day := w.created;
  END LOOP;
END $$;

UPDATE coupon_state s
   SET state = CASE WHEN uses_left = 0 THEN '用完' WHEN c.valid_from > m_last() THEN '未生效'
                    WHEN last_day < m_next() THEN '过期' WHEN last_day - m_next() < 7 THEN '将过期' ELSE '可用' END
  FROM coupon c WHERE c.coupon_id = s.coupon_id;

INSERT INTO coupon_effect
SELECT coalesce(kind, '合计'), CASE WHEN grouping(product) = 1 THEN '小计' ELSE product END,
       count(DISTINCT coupon_id), count(wb_id), sum(saved),
       to_char(100.0 * count(DISTINCT coupon_id) FILTER (WHERE wb_id IS NOT NULL) / count(DISTINCT coupon_id), '990.9%')
  FROM (SELECT coupon_id, product, (read_offer(offer)).kind FROM coupon WHERE valid_from <= m_last()) c
  LEFT JOIN coupon_use USING (coupon_id)
 GROUP BY ROLLUP (kind, product);
