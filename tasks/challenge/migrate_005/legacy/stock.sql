-- 包装物料：移动加权平均计价，月末结存，给出补货量，并在分拨之间调剂。
CREATE TABLE stock_card (move_id int PRIMARY KEY, qty int, amount numeric(10,2), on_hand int, avg_cost numeric(8,4), remark text);
CREATE TABLE stock_close (
  site_id int, material text, on_hand int, worth numeric(10,2), used int, cover_days int, to_order int, PRIMARY KEY (site_id, material));
CREATE TABLE stock_transfer (material text, from_site int, to_site int, qty int, PRIMARY KEY (material, from_site, to_site));

CREATE PROCEDURE stock_post(p_site int, p_material text) LANGUAGE plpgsql AS $$
DECLARE
  r stock_move;
  v_hand int := 0;
  v_worth numeric(10,2) := 0;
  v_avg numeric(8,4) := 0;
  v_qty int;
  v_amount numeric(10,2);
  v_remark text;
  v_used int := 0;
BEGIN
  -- 同一天里先入后出，最后盘点
  FOR r IN SELECT * FROM stock_move WHERE site_id = p_site AND material = p_material AND moved_on <= m_last()
            ORDER BY moved_on, array_position(ARRAY['入库', '领用', '盘点'], kind), move_id LOOP
    v_remark := NULL;
    CASE r.kind
      WHEN '入库' THEN
        v_qty := r.qty;
        v_amount := r.qty * coalesce(r.unit_cost, v_avg);
        IF r.unit_cost IS NULL THEN
          v_remark := '暂估';
        END IF;
      WHEN '领用' THEN
        v_qty := -least(r.qty, v_hand);
        v_amount := CASE WHEN v_qty = -v_hand THEN -v_worth ELSE v_qty * v_avg END;
        v_remark := '欠' || nullif(r.qty + v_qty, 0);
      WHEN '退库' THEN  -- 退回的按八成计价
        v_qty := r.qty;
        v_amount := r.qty * round(v_avg * 0.8, 2);
      WHEN '盘点' THEN  -- 2% 以内的盘亏是合理损耗，只调数量
        v_qty := r.qty - v_hand;
        v_amount := CASE WHEN v_qty BETWEEN -v_hand / 50 AND 0 THEN 0 ELSE v_qty * v_avg END;
        v_remark := (ARRAY['盘亏', '相符', '盘盈'])[sign(v_qty) + 2];
    END CASE;
    v_hand := v_hand + v_qty;
    v_worth := v_worth + v_amount;
    IF v_hand > 0 AND r.kind <> '领用' THEN
      v_avg := v_worth / v_hand;
    END IF;
    IF r.moved_on >= m_first() THEN
      INSERT INTO stock_card VALUES (r.move_id, v_qty, v_amount, v_hand, v_avg, v_remark);
      v_used := v_used + CASE r.kind WHEN '领用' THEN r.qty WHEN '退库' THEN -r.qty ELSE 0 END;
    END IF;
  END LOOP;
  INSERT INTO stock_close VALUES (p_site, p_material, v_hand, v_worth, v_used, v_hand / nullif(v_used / 30, 0), 0);
END $$;

-- 库存够用两个月以上的，把多出的调给不够用半个月的。缺得最多的先挑，多得最多的先给
CREATE PROCEDURE stock_balance(p_material text) LANGUAGE plpgsql AS $$
DECLARE
  v_sites int[];
  v_spare int[];
  i int := 1;
  r record;
  v_need int;
  v_qty int;
BEGIN
  SELECT array_agg(site_id ORDER BY spare DESC, site_id), array_agg(spare ORDER BY spare DESC, site_id) INTO v_sites, v_spare
    FROM (SELECT site_id, on_hand - 2 * greatest(used, 0) AS spare FROM stock_close WHERE material = p_material) s
   WHERE spare > 0;
  FOR r IN SELECT site_id, used - on_hand AS need FROM stock_close
            WHERE material = p_material AND on_hand < used / 2 ORDER BY 2 DESC, 1 LOOP
    v_need := r.need;
    WHILE v_need > 0 AND i <= cardinality(v_sites) LOOP
      v_qty := least(v_need, v_spare[i]);
      INSERT INTO stock_transfer VALUES (p_material, v_sites[i], r.site_id, v_qty);
      v_need := v_need - v_qty;
      v_spare[i] := v_spare[i] - v_qty;
      IF v_spare[i] = 0 THEN
        i := i + 1;
      END IF;
    END LOOP;
    -- 调不到的向供应商订整箱
    UPDATE stock_close SET to_order = (v_need + pack - 1) / pack * pack
      FROM (SELECT CASE WHEN p_material LIKE '纸箱%' THEN 50 ELSE 200 END AS pack) p
     WHERE site_id = r.site_id AND material = p_material;
  END LOOP;
END $$;

DO $$
DECLARE
  r record;
BEGIN
  FOR r IN SELECT DISTINCT site_id, material FROM stock_move LOOP
    CALL stock_post(r.site_id, r.material);
  END LOOP;
  FOR r IN SELECT DISTINCT material FROM stock_move LOOP
    CALL stock_balance(r.material);
  END LOOP;
END $$;
