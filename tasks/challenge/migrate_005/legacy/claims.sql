-- 理赔：核定本月的申请，再把赔款分摊给经手的机构。
CREATE TABLE claim_result (claim_id int PRIMARY KEY, paid numeric(8,2), outcome text, approver text, pay_by date);
CREATE TABLE claim_share (claim_id int, site_id int, amount numeric(8,2), PRIMARY KEY (claim_id, site_id));

CREATE FUNCTION assess(k claim, w waybill) RETURNS numeric LANGUAGE plpgsql STABLE AS $$
DECLARE
  v_signed timestamp := signed_at(w.wb_id);
  v_ceiling numeric := coalesce(w.declared, least(w.freight * 7, 300));  -- 未保价的最多赔七倍运费
BEGIN
  IF w IS NULL THEN
    RAISE EXCEPTION '查无此单';
  END IF;
  IF age(k.filed_at, w.created) > interval '1 month' THEN
    RAISE EXCEPTION '超过索赔期';
  END IF;
  CASE k.kind
    WHEN '丢失' THEN
      IF v_signed < k.filed_at THEN
        RAISE EXCEPTION '已于%签收', to_char(v_signed, 'MM-DD');
      END IF;
      RETURN least(k.asked, v_ceiling) + w.freight;
    WHEN '破损' THEN
      ASSERT k.damage_pct BETWEEN 1 AND 100, '缺少定损';
      IF k.filed_at - v_signed > interval '7 days' THEN
        RAISE EXCEPTION '签收超过%天', extract(day FROM k.filed_at - v_signed);
      END IF;
      -- 保价不足的按比例赔
      RETURN CASE WHEN w.declared < k.asked THEN w.declared ELSE least(k.asked, v_ceiling) END * (k.damage_pct / 5 * 5) / 100;
    WHEN '延误' THEN
      IF w.product = '经济' OR coalesce(v_signed, k.filed_at)::date - w.created::date < 3 THEN
        RAISE EXCEPTION '不属于延误';
      END IF;
      RETURN w.freight / (1 + (w.product = '标快')::int);
  END CASE;
END $$;

-- 始发网点担三成，其余由申请之前扫描过这票的机构平摊，报过问题件的免责。除不尽的零头归最后经手的
CREATE PROCEDURE share_claim(k claim, w waybill, p_paid numeric) LANGUAGE plpgsql AS $$
DECLARE
  v_sites int[];
  v_rest numeric(8,2) := p_paid * 0.7;
  v_each numeric;
BEGIN
  v_sites := ARRAY(SELECT site_id FROM scan WHERE wb_id = w.wb_id AND scan_at < k.filed_at
                    GROUP BY site_id HAVING every(op <> '问题') ORDER BY max(scan_at) DESC, site_id);
  IF v_sites = '{}' THEN
    v_rest := 0;
  END IF;
  INSERT INTO claim_share VALUES (k.claim_id, w.from_site, p_paid - v_rest);
  FOR i IN REVERSE cardinality(v_sites) .. 1 LOOP
    v_each := CASE WHEN i = 1 THEN v_rest ELSE trunc(p_paid * 0.7 / cardinality(v_sites), 1) END;
    v_rest := v_rest - v_each;
    INSERT INTO claim_share AS s VALUES (k.claim_id, v_sites[i], v_each)
    ON CONFLICT (claim_id, site_id) DO UPDATE SET amount = s.amount + excluded.amount;
  END LOOP;
END $$;

DO $$
DECLARE
  k claim;
  w waybill;
  v_paid numeric(8,2);
  v_before numeric;
  v_outcome text;
BEGIN
  FOR k IN SELECT * FROM claim WHERE in_month(filed_at) ORDER BY filed_at, claim_id LOOP
    SELECT * INTO w FROM waybill WHERE wb_id = k.wb_id;
    BEGIN
      v_paid := assess(k, w);
      v_outcome := '赔付';
      -- 同一票再次申请的，只补差额
      SELECT sum(x.paid) INTO v_before FROM claim_result x JOIN claim c USING (claim_id) WHERE c.wb_id = k.wb_id;
      IF v_before >= v_paid THEN
        RAISE EXCEPTION '已赔%元', v_before;
      ELSIF v_before > 0 THEN
        v_paid := v_paid - v_before;
        v_outcome := '补差';
      END IF;
      INSERT INTO claim_result
      VALUES (k.claim_id, v_paid, v_outcome,
              CASE WHEN v_paid > 1000 THEN '总部' WHEN v_paid > 200 OR v_paid > k.asked THEN '大区' ELSE '网点' END,
              add_workdays(k.filed_at::date, 1 + length(v_paid::int::text)));
      CALL share_claim(k, w, v_paid);
    EXCEPTION
      WHEN raise_exception THEN
        INSERT INTO claim_result (claim_id, outcome) VALUES (k.claim_id, '拒赔：' || SQLERRM);
      WHEN assert_failure THEN
        INSERT INTO claim_result (claim_id, outcome, pay_by) VALUES (k.claim_id, SQLERRM, k.filed_at + interval '10 days');
      WHEN OTHERS THEN
        INSERT INTO claim_result (claim_id, outcome, approver) VALUES (k.claim_id, '转人工' || SQLSTATE, '总部');
    END;
  END LOOP;
END $$;
