-- 会员积分：从头重放每个非月结客户的寄件和理赔。积分分批到期，够数就自动换券，等级按成长值即时升降。
CREATE TABLE pts_ledger (cust_id int, seq int, on_day date, event text, points int, balance int, tier int, PRIMARY KEY (cust_id, seq));
CREATE TABLE pts_member (cust_id int PRIMARY KEY, tier text, growth int, balance int, next_expiry date, expiring int, vouchers int);

CREATE TEMP TABLE pts_lot (lot_no serial, cust_id int, expires date, rest int);

CREATE PROCEDURE pts_write(p_cust int, p_day date, p_event text, p_points int, p_tier int) LANGUAGE sql AS $$
  INSERT INTO pts_ledger
  SELECT p_cust, count(*) + 1, p_day, p_event, p_points, coalesce(sum(points), 0) + p_points, p_tier
    FROM pts_ledger WHERE cust_id = p_cust
  HAVING p_points <> 0
$$;

-- 先得的先扣，返回实际扣到的分数
CREATE FUNCTION pts_take(p_cust int, p_points int) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
  c_lot CURSOR FOR SELECT * FROM pts_lot WHERE cust_id = p_cust AND rest > 0 ORDER BY lot_no FOR UPDATE;
  v_taken int := 0;
  v_part int;
BEGIN
  FOR r IN c_lot LOOP
    v_part := least(r.rest, p_points - v_taken);
    UPDATE pts_lot SET rest = rest - v_part WHERE CURRENT OF c_lot;
    v_taken := v_taken + v_part;
    EXIT WHEN v_taken = p_points;
  END LOOP;
  RETURN v_taken;
END $$;

CREATE PROCEDURE pts_replay(c customer) LANGUAGE plpgsql AS $$
DECLARE
  r record;
  v_growth int := 0;
  v_tier int := 0;
  v_last date;
  v_points int;
  v_vouchers int := 0;
BEGIN
  FOR r IN SELECT created::date AS on_day, 1 AS step, wb_id AS id, freight, product FROM waybill
            WHERE cust_id = c.cust_id AND created < m_next() AND created >= c.signed_on
           UNION ALL
           SELECT filed_at::date, 2, claim_id, freight, NULL FROM claim JOIN waybill USING (wb_id)
            WHERE cust_id = c.cust_id AND filed_at < m_next() AND kind = '丢失'
           UNION ALL
           SELECT m_last(), 3, 0, NULL, NULL
           ORDER BY 1, 2, 3 LOOP
    WITH gone AS (DELETE FROM pts_lot WHERE cust_id = c.cust_id AND expires < r.on_day RETURNING rest)
    SELECT sum(rest) INTO v_points FROM gone;
    CALL pts_write(c.cust_id, r.on_day, '过期', -v_points, v_tier);

    -- 每整周没有动静，成长值掉一成。升级立刻生效，降级每次只降一级
    FOR i IN 1 .. coalesce((r.on_day - v_last) / 7, 0) LOOP
      v_growth := v_growth * 0.9;
    END LOOP;
    v_last := r.on_day;
    IF r.step = 1 THEN
      v_points := floor(r.freight) * (10 + 2 * v_tier) / 10;
      IF extract(day FROM r.on_day)::int % 10 = 8 AND r.product <> '经济' THEN  -- 逢八会员日
        v_points := v_points * 2;
      END IF;
      v_growth := v_growth + least(r.freight, 60);
    END IF;
    v_tier := greatest(width_bucket(v_growth, ARRAY[80, 200, 400]), v_tier - 1);

    IF r.step = 1 THEN
      -- 三周后的那个周日到期
      INSERT INTO pts_lot (cust_id, expires, rest) VALUES (c.cust_id, date_trunc('week', r.on_day + 21)::date + 6, v_points);
      CALL pts_write(c.cust_id, r.on_day, '寄件', v_points, v_tier);
      IF (SELECT sum(rest) FROM pts_lot WHERE cust_id = c.cust_id) >= 300 THEN
        v_points := pts_take(c.cust_id, 200 - 20 * v_tier);
        CALL pts_write(c.cust_id, r.on_day, '换券', -v_points, v_tier);
        v_vouchers := v_vouchers + 1;
      END IF;
    ELSIF r.step = 2 THEN  -- 丢件退了运费，积分收回
      v_points := pts_take(c.cust_id, r.freight::int);
      CALL pts_write(c.cust_id, r.on_day, '收回', -v_points, v_tier);
    END IF;
  END LOOP;

  INSERT INTO pts_member
  SELECT c.cust_id, (ARRAY['银卡', '金卡', '钻石'])[v_tier], v_growth, coalesce(sum(rest), 0), min(expires),
         sum(rest) FILTER (WHERE expires < m_next() + 10), v_vouchers
    FROM pts_lot WHERE cust_id = c.cust_id AND rest > 0;
END $$;

DO $$
DECLARE
  c customer;
BEGIN
  FOR c IN SELECT * FROM customer WHERE terms <> '月结' AND signed_on < m_next() LOOP
    CALL pts_replay(c);
  END LOOP;
END $$;
