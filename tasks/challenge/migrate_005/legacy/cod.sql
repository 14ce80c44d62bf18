-- 代收货款：快递员的缴款按签收先后核销，核销完的返款给寄件客户。
CREATE TABLE cod_item (
  wb_id int PRIMARY KEY, staff_id int, owed numeric(9,2), cleared_at timestamp, last_remit int, late_fee numeric(8,2));
CREATE TABLE cod_courier (staff_id int PRIMARY KEY, collected numeric(10,2), unapplied numeric(10,2), oldest_days int, action text);
CREATE TABLE cod_payout (cust_id int, pay_on date, bills int, gross numeric(10,2), fee numeric(8,2), PRIMARY KEY (cust_id, pay_on));

CREATE PROCEDURE cod_match(p_staff int) LANGUAGE plpgsql AS $$
DECLARE
  c_remit CURSOR FOR
    SELECT * FROM remit WHERE staff_id = p_staff AND amount > 0 AND remit_at < m_next() ORDER BY remit_at, remit_id;
  v_remit remit;
  r record;
  v_cash numeric := 0;
  v_owed numeric;
  v_take numeric;
  v_cleared timestamp;
  v_days int;
  v_total numeric := 0;
  v_oldest int;
BEGIN
  OPEN c_remit;
  FOR r IN SELECT wb_id, cod, signed_at(wb_id) AS signed FROM waybill
            WHERE courier_id = p_staff AND cod > 0 AND signed_at(wb_id) < m_next() ORDER BY 3, 1 LOOP
    v_owed := r.cod;
    v_total := v_total + r.cod;
    WHILE v_owed > 0 LOOP
      IF v_cash = 0 THEN
        FETCH c_remit INTO v_remit;
        EXIT WHEN NOT FOUND;
        v_cash := v_remit.amount;
      END IF;
      v_take := least(v_cash, v_owed);
      v_cash := v_cash - v_take;
      v_owed := v_owed - v_take;
    END LOOP;
    v_cleared := CASE WHEN v_owed = 0 THEN greatest(v_remit.remit_at, r.signed) END;

    -- 应在签收后的第一个工作日缴清，晚一天收千分之三，封顶一成
    v_days := coalesce(v_cleared::date, m_last()) - add_workdays(r.signed::date, 1);
    INSERT INTO cod_item
    VALUES (r.wb_id, p_staff, v_owed, v_cleared, v_remit.remit_id,
            CASE WHEN v_days > 0 THEN least(v_days * 0.003, 0.1) * coalesce(nullif(v_owed, 0), r.cod) END);
    IF v_owed > 0 AND v_oldest IS NULL THEN
      v_oldest := extract(day FROM m_next() - r.signed);
    END IF;
  END LOOP;

  -- 多缴的挂账
  LOOP
    FETCH c_remit INTO v_remit;
    EXIT WHEN NOT FOUND;
    v_cash := v_cash + v_remit.amount;
  END LOOP;
  CLOSE c_remit;
  IF v_total + v_cash > 0 THEN
    INSERT INTO cod_courier VALUES (p_staff, v_total, v_cash, v_oldest, NULL);
  END IF;
END $$;

DO $$
DECLARE
  v_staff int;
BEGIN
  FOR v_staff IN SELECT staff_id FROM staff WHERE post = '快递员' LOOP
    CALL cod_match(v_staff);
  END LOOP;
END $$;

UPDATE cod_courier c
   SET action = CASE
         WHEN s.left_on <= m_last() AND c.oldest_days IS NOT NULL THEN '移交法务'
         WHEN o.owed > s.base_pay / 10 OR c.oldest_days > 15 THEN '停派代收件'
         WHEN NOT (o.owed <= s.base_pay / 50) THEN '约谈'
         WHEN o.fees > 20 THEN '扣款' || trunc(o.fees) || '元' END
  FROM staff s, (SELECT staff_id, sum(owed) AS owed, sum(late_fee) AS fees FROM cod_item GROUP BY 1) o
 WHERE s.staff_id = c.staff_id AND o.staff_id = c.staff_id;

-- 月结客户下周三返款，其余客户核销后两个工作日返款。手续费千分之六，每笔至少两元
INSERT INTO cod_payout
SELECT cust_id, pay_on, count(*), sum(cod), greatest(sum(round(cod * 0.006, 2)), 2)
  FROM (SELECT w.cust_id, w.cod,
               CASE WHEN c.terms = '月结' THEN add_workdays(date_trunc('week', i.cleared_at)::date + 8, 1)
                    ELSE add_workdays(i.cleared_at::date, 2) END AS pay_on
          FROM cod_item i JOIN waybill w USING (wb_id) JOIN customer c USING (cust_id)
         WHERE in_month(i.cleared_at)
           AND NOT EXISTS (SELECT FROM claim k WHERE k.wb_id = i.wb_id AND k.filed_at < i.cleared_at)) due
 GROUP BY 1, 2;
