-- 管理费用分摊：总部、大区和分拨的房租与工资，按业务量逐级摊到网点，得出各机构的利润。
CREATE TABLE overhead_step (from_site int, to_site int, weight int, amount numeric(11,2), PRIMARY KEY (from_site, to_site));
CREATE TABLE overhead_site (
  site_id int PRIMARY KEY, path text, depth int, own_cost numeric(11,2), received numeric(11,2), kept numeric(11,2),
  bills int, tree_bills int, revenue numeric(11,2), margin_pct numeric(9,1));

-- 当月工资按在职的工作日折算
CREATE FUNCTION month_pay(s staff) RETURNS numeric LANGUAGE sql STABLE AS $$
  SELECT round(s.base_pay * count(*) FILTER (WHERE d::date BETWEEN s.hired AND coalesce(s.left_on - 1, 'infinity')) / count(*), 2)
    FROM generate_series(m_first()::timestamp, m_last(), '1 day') AS d
   WHERE is_workday(d::date)
$$;

WITH RECURSIVE tree AS (
  SELECT site_id, site_name AS path, 0 AS depth FROM site WHERE parent_id IS NULL
  UNION ALL
  SELECT s.site_id, t.path || '/' || s.site_name, t.depth + 1 FROM tree t JOIN site s ON s.parent_id = t.site_id
)
INSERT INTO overhead_site (site_id, path, depth, own_cost, received, bills, revenue)
SELECT t.site_id, t.path, t.depth,
       -- 加盟网点的房租和工资由加盟商自己承担
       CASE WHEN s.franchise THEN 0
            ELSE coalesce(s.rent, 0) + coalesce((SELECT sum(month_pay(e)) FROM staff e WHERE e.site_id = t.site_id), 0) END,
       0, w.bills, w.revenue
  FROM tree t JOIN site s USING (site_id)
 CROSS JOIN LATERAL (SELECT count(*) AS bills, sum(freight) AS revenue FROM waybill
                      WHERE from_site = t.site_id AND in_month(created)) w;

-- 自下而上汇总票数
DO $$
BEGIN
  FOR v_depth IN REVERSE (SELECT max(depth) FROM overhead_site) .. 0 LOOP
    UPDATE overhead_site o
       SET tree_bills = bills + coalesce((SELECT sum(c.tree_bills) FROM overhead_site c JOIN site s USING (site_id)
                                           WHERE s.parent_id = o.site_id), 0)
     WHERE depth = v_depth;
  END LOOP;
END $$;

-- 把一个机构的费用摊给直接下级。按整元分，余下的元按最大余数法补，角和分留在本级
CREATE PROCEDURE spread(p_site int) LANGUAGE plpgsql AS $$
DECLARE
  v overhead_site;
  r record;
  v_pool bigint;
  v_total bigint;
  v_spare bigint;
BEGIN
  SELECT * INTO STRICT v FROM overhead_site WHERE site_id = p_site;
  -- 加盟的下级只按六成计权
  INSERT INTO overhead_step (from_site, to_site, weight)
  SELECT p_site, site_id, CASE WHEN franchise THEN tree_bills * 0.6 ELSE tree_bills END
    FROM overhead_site JOIN site USING (site_id)
   WHERE parent_id = p_site;
  SELECT sum(weight) INTO v_total FROM overhead_step WHERE from_site = p_site;

  IF v_total > 0 THEN
    -- 自己也收件的，按票数留下自己那一份
    v_pool := floor(v.own_cost + v.received);
    v_pool := v_pool - v_pool * v.bills / v.tree_bills;
    UPDATE overhead_step SET amount = v_pool * weight / v_total WHERE from_site = p_site;
    SELECT v_pool - sum(amount) INTO v_spare FROM overhead_step WHERE from_site = p_site;
    UPDATE overhead_step SET amount = amount + 1
     WHERE from_site = p_site
       AND to_site IN (SELECT to_site FROM overhead_step WHERE from_site = p_site
                        ORDER BY v_pool * weight % v_total DESC, weight, to_site LIMIT v_spare);
  END IF;
  UPDATE overhead_site SET kept = own_cost + received - coalesce(v_pool, 0) WHERE site_id = p_site;

  FOR r IN SELECT * FROM overhead_step WHERE from_site = p_site LOOP
    UPDATE overhead_site SET received = coalesce(r.amount, 0) WHERE site_id = r.to_site;
    CALL spread(r.to_site);
  END LOOP;
END $$;

DO $$
DECLARE
  v_root int;
BEGIN
  FOR v_root IN SELECT site_id FROM site WHERE parent_id IS NULL LOOP
    CALL spread(v_root);
  END LOOP;
END $$;

-- 派件每票另有 1.5 元的派费收入
UPDATE overhead_site o
   SET revenue = o.revenue + d.n * 1.5,
       margin_pct = 100 * (o.revenue - o.kept) / nullif(o.revenue, 0)
  FROM (SELECT site_id, count(DISTINCT wb_id) AS n FROM scan WHERE op = '签收' AND in_month(scan_at) GROUP BY 1) d
 WHERE d.site_id = o.site_id;
