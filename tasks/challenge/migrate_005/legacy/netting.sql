-- 网间结算：始发网点向分拨付中转费、向派件网点付派费。逐笔记账后轧差，再排出付款指令。
CREATE TABLE net_entry (wb_id int, item text, payer int, payee int, amount numeric(7,2), PRIMARY KEY (wb_id, item));
CREATE TABLE net_position (site_id int PRIMARY KEY, payable numeric(10,2), receivable numeric(10,2), net int, partners int, top_partner int);
CREATE TABLE net_order (order_no int PRIMARY KEY, payer int, payee int, amount int);

-- 二级网点没有账户，记在它的一级网点上；直营的一律记在总部
CREATE FUNCTION account_of(p_site int) RETURNS int LANGUAGE plpgsql STABLE AS $$
DECLARE
  r record;
BEGIN
  SELECT s.*, p.kind AS parent_kind INTO r FROM site s LEFT JOIN site p ON p.site_id = s.parent_id WHERE s.site_id = p_site;
  IF r.parent_kind = '网点' THEN
    RETURN account_of(r.parent_id);
  ELSIF r.franchise OR r.kind = '分拨' THEN
    RETURN r.site_id;
  END IF;
  RETURN (SELECT min(site_id) FROM site WHERE kind = '总部');
END $$;

CREATE PROCEDURE net_post(p_wb int, p_item text, p_from int, p_to int, p_amount numeric) LANGUAGE plpgsql AS $$
BEGIN
  p_from := account_of(p_from);
  p_to := account_of(p_to);
  IF p_from <> p_to AND p_amount > 0 THEN
    INSERT INTO net_entry VALUES (p_wb, p_item, p_from, p_to, p_amount) ON CONFLICT DO NOTHING;
  END IF;
END $$;

DO $$
DECLARE
  w waybill;
  r record;
  v_kg int;
  v_hubs int;
BEGIN
  -- 本月终结的运单才结算
  FOR w IN SELECT * FROM waybill b
            WHERE in_month((SELECT min(scan_at) FROM scan WHERE wb_id = b.wb_id AND op IN ('签收', '退回'))) LOOP
    v_kg := w.weight + 0.2;  -- 三舍四入
    v_hubs := 0;
    FOR r IN SELECT c.*, s.kind FROM scan c JOIN site s USING (site_id) WHERE wb_id = w.wb_id ORDER BY scan_at, scan_id LOOP
      IF r.op = '到达' AND r.kind = '分拨' THEN
        v_hubs := v_hubs + 1;
        -- 第三次起是错发绕路，不收钱
        CONTINUE WHEN v_hubs > 2;
        CALL net_post(w.wb_id, '中转' || v_hubs, w.from_site, r.site_id, (0.35 + 0.18 * v_kg) / v_hubs);
      ELSIF r.op = '签收' THEN
        CALL net_post(w.wb_id, '派费', w.from_site, r.site_id, 1.5 + 0.1 * greatest(v_kg - 3, 0) + 0.002 * coalesce(w.cod, 0));
        IF r.site_id <> w.to_site THEN
          CALL net_post(w.wb_id, '代派', w.to_site, r.site_id, 0.8);
        END IF;
      ELSIF r.op = '退回' THEN
        CALL net_post(w.wb_id, '退件', w.from_site, r.site_id, w.freight / 3);
        EXIT;
      ELSIF r.op = '问题' AND w.phone IS NULL THEN
        CALL net_post(w.wb_id, '面单不全', w.from_site, r.site_id, 2);
      END IF;
    END LOOP;
  END LOOP;
END $$;

WITH sides AS (
  SELECT payer AS site_id, payee AS partner, amount AS paid, NULL::numeric AS got FROM net_entry
  UNION ALL
  SELECT payee, payer, NULL, amount FROM net_entry
), pairs AS (
  SELECT site_id, partner, sum(paid) AS paid, sum(got) AS got FROM sides GROUP BY 1, 2
)
INSERT INTO net_position
SELECT site_id, sum(paid), sum(got), trunc(coalesce(sum(got), 0) - coalesce(sum(paid), 0)), count(*),
       (array_agg(partner ORDER BY abs(got - paid) DESC NULLS LAST, greatest(got, paid) DESC, partner))[1]
  FROM pairs
 GROUP BY site_id;

-- 每次让欠得最多的付给应收最多的，有金额正好相等的先配对；不足五元的留到下月
DO $$
DECLARE
  v_payer record;
  v_payee record;
  v_amount int;
  v_no int := 0;
BEGIN
  CREATE TEMP TABLE net_left AS SELECT site_id, net FROM net_position;
  LOOP
    SELECT * INTO v_payer FROM net_left WHERE net <= -5 ORDER BY net, site_id LIMIT 1;
    EXIT WHEN NOT FOUND;
    SELECT * INTO v_payee FROM net_left WHERE net >= 5 ORDER BY net = -v_payer.net DESC, net DESC, site_id LIMIT 1;
    EXIT WHEN NOT FOUND;
    v_amount := least(-v_payer.net, v_payee.net);
    v_no := v_no + 1;
    INSERT INTO net_order VALUES (v_no, v_payer.site_id, v_payee.site_id, v_amount);
    UPDATE net_left SET net = net - sign(net) * v_amount WHERE site_id IN (v_payer.site_id, v_payee.site_id);
  END LOOP;
END $$;
