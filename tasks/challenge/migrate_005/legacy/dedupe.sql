-- 客户查重：电话、税号或名称对得上的连成一组，每组留一个主客户，并合并资料。
CREATE TABLE dup_pair (cust_a int, cust_b int, score int, reasons text, PRIMARY KEY (cust_a, cust_b));
CREATE TABLE dup_group (
  master_id int PRIMARY KEY, members int[], best_name text, tax_no text, terms text, credit numeric(10,2), conflict text);

-- 统一社会信用代码：18 位，最后一位是校验码
CREATE FUNCTION tax_no_ok(p text) RETURNS boolean LANGUAGE plpgsql IMMUTABLE STRICT AS $$
DECLARE
  c_chars CONSTANT text := '0123456789ABCDEFGHJKLMNPQRTUWXY';
  v_weight int := 1;
  v_sum int := 0;
BEGIN
  IF length(p) <> 18 THEN
    RETURN false;
  END IF;
  FOR i IN 1 .. 17 LOOP
    v_sum := v_sum + (strpos(c_chars, substr(p, i, 1)) - 1) * v_weight;
    v_weight := v_weight * 3 % 31;
  END LOOP;
  RETURN right(p, 1) = substr(c_chars, (31 - v_sum % 31) % 31 + 1, 1);
END $$;

-- 字号：去掉括号、地名和组织形式
CREATE FUNCTION trade_name(p text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT regexp_replace(regexp_replace(regexp_replace(p, '[(（].*[)）]|\s', '', 'g'),
                                       '^(杭州|南京|广州|成都|武汉|上海)市?', ''), '(有限|责任|股份|公司|商行|店)+$', '')
$$;

-- 相邻两字的重合程度，0 到 100
CREATE FUNCTION likeness(a text, b text) RETURNS int LANGUAGE sql IMMUTABLE AS $$
  SELECT 200 * count(*)::int / greatest(length(a) + length(b) - 2, 1)
    FROM (SELECT substr(a, i, 2) FROM generate_series(1, length(a) - 1) AS i
          INTERSECT
          SELECT substr(b, i, 2) FROM generate_series(1, length(b) - 1) AS i) shared
$$;

CREATE TEMP TABLE dup_key AS
SELECT cust_id, cust_name, site_id, signed_on, terms, credit, cust_id AS label, trade_name(cust_name) AS trade,
       nullif(right(regexp_replace(phone, '\D', '', 'g'), 8), '') AS phone,
       CASE WHEN tax_no_ok(upper(btrim(tax_no))) THEN upper(btrim(tax_no)) END AS tax_no,
       (SELECT count(*) FROM waybill w WHERE w.cust_id = c.cust_id AND w.created < m_next()) AS bills
  FROM customer c;
-- 四家以上共用的电话是代办点的，不作数
UPDATE dup_key SET phone = NULL WHERE phone IN (SELECT phone FROM dup_key GROUP BY 1 HAVING count(*) >= 4);

DO $$
DECLARE
  r record;
  v_score int;
  v_reasons text;
BEGIN
  FOR r IN SELECT a.cust_id AS cust_a, b.cust_id AS cust_b, a.tax_no = b.tax_no AS same_tax, a.phone = b.phone AS same_phone,
                  a.site_id = b.site_id AS same_site, likeness(a.trade, b.trade) AS alike
             FROM dup_key a JOIN dup_key b ON a.cust_id < b.cust_id
            WHERE a.tax_no = b.tax_no OR a.phone = b.phone OR left(a.trade, 2) = left(b.trade, 2) LOOP
    v_score := r.alike * 0.55;
    v_reasons := CASE WHEN r.alike >= 50 THEN '名称' || r.alike END;
    IF r.same_tax THEN
      v_score := v_score + 60;
      v_reasons := concat_ws('+', '税号', v_reasons);
    ELSIF NOT r.same_tax THEN
      v_score := v_score / 2;
    END IF;
    IF r.same_phone THEN
      v_score := v_score + 35;
      v_reasons := v_reasons || '+电话';
    END IF;
    v_score := v_score + 10 * r.same_site::int;
    IF v_score >= 45 THEN
      INSERT INTO dup_pair VALUES (r.cust_a, r.cust_b, least(v_score, 100), v_reasons);
    END IF;
  END LOOP;

  -- 55 分以上的自动合并：反复把组号改成相连客户里最小的，直到不再变化
  LOOP
    UPDATE dup_key k SET label = n.label
      FROM (SELECT e.this, min(o.label) AS label
              FROM dup_pair p, LATERAL (VALUES (cust_a, cust_b), (cust_b, cust_a)) AS e (this, other), dup_key o
             WHERE p.score >= 55 AND o.cust_id = e.other GROUP BY 1) n
     WHERE n.this = k.cust_id AND n.label < k.label;
    EXIT WHEN NOT FOUND;
  END LOOP;
END $$;

-- 月结的优先做主客户，其次是额度高的、发件多的。额度取最高的一家，再加其余的三成
INSERT INTO dup_group
SELECT (array_agg(cust_id ORDER BY terms = '月结' DESC, credit DESC, bills DESC, cust_id))[1],
       array_agg(cust_id ORDER BY signed_on, cust_id),
       (array_agg(cust_name ORDER BY octet_length(cust_name) DESC, cust_id))[1],
       mode() WITHIN GROUP (ORDER BY tax_no DESC),
       string_agg(DISTINCT terms, '/' ORDER BY terms),
       max(credit) + (sum(credit) - max(credit)) * 0.3,
       CASE WHEN count(DISTINCT tax_no) > 1 THEN '税号不一' WHEN count(DISTINCT hub_of(site_id)) > 1 THEN '跨分拨' END
  FROM dup_key
 GROUP BY label
HAVING count(*) > 1;
