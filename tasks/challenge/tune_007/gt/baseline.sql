-- @workload
DELETE FROM mart.dashboard;

INSERT INTO mart.dashboard
WITH lines AS (
  SELECT s.*, t.region_id, p.category_id
  FROM shop.sales s
  JOIN shop.stores t ON t.store_id = s.store_id
  JOIN shop.products p ON p.product_id = s.product_id
  WHERE s.sold_on BETWEEN DATE '${from_day}' AND DATE '${to_day}' AND NOT s.voided
)
SELECT 'channel', channel_id, sum(net_cents), count(DISTINCT order_id)
FROM lines WHERE region_id = ${region_id} GROUP BY channel_id
UNION ALL
SELECT 'store', store_id, sum(net_cents), count(DISTINCT order_id)
FROM lines WHERE region_id = ${region_id} AND category_id = ${category_id} GROUP BY store_id
UNION ALL
(SELECT 'product', product_id, sum(net_cents), count(DISTINCT order_id)
 FROM lines WHERE category_id = ${category_id} GROUP BY product_id ORDER BY 3 DESC, 2 LIMIT 10);
