CREATE OR REPLACE TABLE net_entry AS
WITH RECURSIVE books AS (
  SELECT s.site_id, s.kind, IF(s.franchise OR s.kind = '分拨', s.site_id, (SELECT min(site_id) FROM site WHERE kind = '总部')) AS book
  FROM site s LEFT JOIN site p ON p.site_id = s.parent_id WHERE p.kind IS DISTINCT FROM '网点'
  UNION ALL SELECT s.site_id, s.kind, book FROM books b JOIN site s ON s.parent_id = b.site_id WHERE b.kind = '网点'),
scans AS (
  SELECT w.*, site_id, op, kind, round(w.weight + 0.2)::INT AS kg, row_number() OVER o AS n, count(*) FILTER (op = '到达' AND kind = '分拨') OVER o AS hubs
  FROM scan JOIN waybill w USING (wb_id) JOIN site USING (site_id) WINDOW o AS (PARTITION BY wb_id ORDER BY scan_at, scan_id)
  QUALIFY in_month(min(scan_at) FILTER (op IN ('签收', '退回')) OVER (PARTITION BY wb_id)) AND count(*) FILTER (op = '退回') OVER o = (op = '退回')::INT),
posted (wb_id, n, item, debtor, creditor, amount) AS (
  SELECT wb_id, n, '中转' || hubs, from_site, site_id, div2(0.35 + 0.18 * kg, hubs) FROM scans WHERE op = '到达' AND kind = '分拨' AND hubs <= 2
  UNION ALL SELECT wb_id, n, '派费', from_site, site_id, fen(1.5 + 0.1 * greatest(kg - 3, 0) + 0.002 * coalesce(cod, 0)) FROM scans WHERE op = '签收'
  UNION ALL SELECT wb_id, n, '代派', to_site, site_id, 0.8 FROM scans WHERE op = '签收'
  UNION ALL SELECT wb_id, n, '退件', from_site, site_id, div2(freight, 3) FROM scans WHERE op = '退回'
  UNION ALL SELECT wb_id, n, '面单不全', from_site, site_id, 2 FROM scans WHERE op = '问题' AND phone IS NULL)
SELECT wb_id, item, a.book AS payer, b.book AS payee, amount
FROM posted JOIN books a ON a.site_id = debtor JOIN books b ON b.site_id = creditor WHERE a.book <> b.book AND amount > 0
QUALIFY row_number() OVER (PARTITION BY wb_id, item ORDER BY n) = 1;

CREATE OR REPLACE TABLE net_position AS
SELECT site_id, sum(paid) AS payable, sum(got) AS receivable, trunc(coalesce(receivable, 0) - coalesce(payable, 0))::INT AS net, count(*) AS partners,
       first(partner ORDER BY abs(got - paid) DESC, greatest(got, paid) DESC, partner) AS top_partner
FROM (SELECT payer AS site_id, payee AS partner, sum(amount) AS paid FROM net_entry GROUP BY 1, 2)
FULL JOIN (SELECT payee AS site_id, payer AS partner, sum(amount) AS got FROM net_entry GROUP BY 1, 2) USING (site_id, partner) GROUP BY 1;

CREATE OR REPLACE TABLE net_order AS
WITH RECURSIVE run AS (
  SELECT 0 AS order_no, 0 AS payer, 0 AS payee, 0 AS amount, list([net, site_id]) AS nets FROM net_position
  UNION ALL
  SELECT order_no + 1, a[2], b[3], least(-a[1], -b[2]) AS part, [[x[1] + IF(x[2] = a[2], part, IF(x[2] = b[3], -part, 0)), x[2]] FOR x IN nets]
  FROM (SELECT *, list_min([[(x[1] <> -a[1])::INT, -x[1], x[2]] FOR x IN nets IF x[1] >= 5]) AS b FROM (SELECT *, list_min(nets) AS a FROM run))
  WHERE a[1] <= -5 AND b IS NOT NULL)
SELECT * EXCLUDE (nets) FROM run WHERE order_no > 0;
