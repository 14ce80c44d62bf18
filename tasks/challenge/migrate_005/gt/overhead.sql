CREATE TEMP TABLE nodes AS
WITH RECURSIVE tree AS (
  SELECT site_id, site_name AS path, [site_id] AS line FROM site WHERE parent_id IS NULL
  UNION ALL SELECT s.site_id, path || '/' || site_name, line || [s.site_id] FROM tree t JOIN site s ON s.parent_id = t.site_id),
wages AS (
  SELECT site_id, div2(base_pay * count(*) FILTER (cal_day >= hired AND coalesce(cal_day < left_on, true)), count(*)) AS pay
  FROM staff, w_calendar WHERE working AND in_month(cal_day) GROUP BY staff_id, site_id, base_pay),
own AS (
  SELECT site_id, parent_id, franchise, path, line, IF(franchise, 0, coalesce(rent, 0) + coalesce(pay, 0)) AS own_cost, coalesce(n, 0) AS bills, takings
  FROM tree JOIN site USING (site_id) LEFT JOIN (SELECT site_id, sum(pay) AS pay FROM wages GROUP BY 1) USING (site_id)
  LEFT JOIN (SELECT from_site AS site_id, count(*) AS n, sum(freight) AS takings FROM waybill WHERE in_month(created) GROUP BY 1) USING (site_id))
SELECT *, round(tree_bills * IF(franchise, 0.6, 1))::INT AS weight
FROM (SELECT *, (SELECT sum(bills)::INT FROM own c WHERE list_contains(c.line, o.site_id)) AS tree_bills FROM own o);

CREATE TEMP TABLE flows AS
WITH RECURSIVE down AS (
  SELECT site_id, 0::BIGINT AS amount FROM nodes WHERE parent_id IS NULL
  UNION ALL
  SELECT site_id, pool * weight // total + (row_number() OVER (PARTITION BY parent_id ORDER BY pool * weight % total DESC, weight, site_id)
                                            <= pool - sum(pool * weight // total) OVER (PARTITION BY parent_id))::INT
  FROM (SELECT c.site_id, c.parent_id, c.weight, floor(p.own_cost + coalesce(amount, 0))::BIGINT AS gross, gross - gross * p.bills // p.tree_bills AS pool,
               nullif(sum(c.weight) OVER (PARTITION BY c.parent_id), 0) AS total
        FROM down JOIN nodes p USING (site_id) JOIN nodes c ON c.parent_id = p.site_id))
FROM down JOIN nodes USING (site_id);

CREATE OR REPLACE TABLE overhead_step AS SELECT parent_id AS from_site, site_id AS to_site, weight, amount FROM flows WHERE parent_id IS NOT NULL;
CREATE OR REPLACE TABLE overhead_site AS
SELECT site_id, path, len(line) - 1 AS depth, own_cost, coalesce(amount, 0) AS received, own_cost + received - coalesce(passed, 0) AS kept, bills, tree_bills,
       takings + coalesce(n, 0) * 1.5 AS revenue, IF(n > 0, div1(100 * (takings - kept), takings), NULL) AS margin_pct
FROM flows LEFT JOIN (SELECT from_site AS site_id, sum(amount) AS passed FROM overhead_step GROUP BY 1) USING (site_id)
LEFT JOIN (SELECT site_id, count(DISTINCT wb_id) AS n FROM scan WHERE op = '签收' AND in_month(scan_at) GROUP BY 1) USING (site_id);
