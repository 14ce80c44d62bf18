-- 集包：始发分拨把同一旬、同一流向的小件装进集包袋，用来核对袋子的用量。
CREATE TABLE bag (
  bag_no text PRIMARY KEY, from_hub int, to_hub int, pieces int, kg numeric(6,2), fill_pct int, marks text, heaviest text);
CREATE TABLE bag_item (wb_id int PRIMARY KEY, bag_no text, slot int, reason text);

CREATE TEMP TABLE bag_todo AS
SELECT wb_id, wb_no, weight, product, goods, declared,
       hub_of(from_site) AS from_hub, hub_of(to_site) AS to_hub, least(extract(day FROM created)::int / 10, 2) + 1 AS xun
  FROM waybill WHERE in_month(created);
DELETE FROM bag_todo WHERE from_hub = to_hub;

-- 这些不进袋，单件走
WITH loose AS (
  DELETE FROM bag_todo
   WHERE weight > 8 OR product = '冷链' OR declared >= 3000 OR goods SIMILAR TO '%(玻璃|陶瓷|酒)'
  RETURNING *
)
INSERT INTO bag_item (wb_id, reason)
SELECT wb_id, CASE WHEN product = '冷链' THEN '冷链' WHEN NOT declared < 3000 THEN '贵重' WHEN weight > 8 THEN '大件' ELSE '易碎' END
  FROM loose;

-- 1 是带电的，2 是液体，两者不能同袋
CREATE FUNCTION hazard(p_goods text) RETURNS int LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE WHEN p_goods ~ '电池|充电宝|手机' AND p_goods !~ '手机壳' THEN 1 WHEN p_goods ~ '[液水油]' THEN 2 ELSE 0 END
$$;

-- 从重到轻，每件放进装得下的袋子里最满的那个。一袋 12 千克、6 件
CREATE PROCEDURE pack_bags(p_from int, p_to int, p_xun int) LANGUAGE plpgsql AS $$
DECLARE
  r record;
  v_kg numeric[] := '{}';
  v_pieces int[] := '{}';
  v_hazard int[] := '{}';
  v_best int;
  v_prefix text := format('%s-%s-%s', p_from, p_to, substr('上中下', p_xun, 1));
BEGIN
  FOR r IN SELECT *, hazard(goods) AS hazard FROM bag_todo
            WHERE (from_hub, to_hub, xun) = (p_from, p_to, p_xun)
            ORDER BY product <> '特快', ceil(weight) DESC, wb_no, wb_id LOOP
    v_best := NULL;
    FOR i IN 1 .. cardinality(v_kg) LOOP
      CONTINUE WHEN v_kg[i] + r.weight > 12 OR v_pieces[i] = 6 OR v_hazard[i] | r.hazard = 3;
      IF v_best IS NULL OR v_kg[i] >= v_kg[v_best] THEN
        v_best := i;
      END IF;
    END LOOP;
    IF v_best IS NULL THEN
      v_kg := v_kg || 0.15;  -- 袋子自重
      v_pieces := v_pieces || 0;
      v_hazard := v_hazard || 0;
      v_best := cardinality(v_kg);
    END IF;
    v_kg[v_best] := v_kg[v_best] + r.weight;
    v_pieces[v_best] := v_pieces[v_best] + 1;
    v_hazard[v_best] := v_hazard[v_best] | r.hazard;
    INSERT INTO bag_item VALUES (r.wb_id, v_prefix || v_best, v_pieces[v_best], NULL);
  END LOOP;

  FOR i IN 1 .. cardinality(v_kg) LOOP
    IF v_pieces[i] = 1 THEN
      UPDATE bag_item SET bag_no = NULL, reason = '不成包' WHERE bag_no = v_prefix || i;
    ELSE
      INSERT INTO bag
      VALUES (v_prefix || i, p_from, p_to, v_pieces[i], v_kg[i], greatest(v_kg[i] * 100 / 12, v_pieces[i] * 100 / 6),
              (ARRAY['电', '液'])[v_hazard[i]], NULL);
    END IF;
  END LOOP;
END $$;

DO $$
DECLARE
  r record;
BEGIN
  FOR r IN SELECT DISTINCT from_hub, to_hub, xun FROM bag_todo LOOP
    CALL pack_bags(r.from_hub, r.to_hub, r.xun);
  END LOOP;
END $$;

-- 袋牌上印最重一件的单号尾数；有特快件的加“急”，有保价件的加“保”
UPDATE bag b
   SET heaviest = t.tail,
       marks = concat(CASE WHEN t.urgent THEN '急' END, b.marks, CASE WHEN t.insured > 0 THEN '保' END)
  FROM (SELECT DISTINCT ON (i.bag_no) i.bag_no, right(w.wb_no, 4) AS tail,
               bool_or(w.product = '特快') OVER (PARTITION BY i.bag_no) AS urgent,
               count(w.declared) OVER (PARTITION BY i.bag_no ORDER BY w.weight DESC) AS insured
          FROM bag_item i JOIN bag_todo w USING (wb_id)
         ORDER BY i.bag_no, w.weight DESC, i.slot) t
 WHERE t.bag_no = b.bag_no;
