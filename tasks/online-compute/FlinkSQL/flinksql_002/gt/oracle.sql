WITH orders AS (
  SELECT DISTINCT order_id, shop_id, amount_fen,
         status_cd IN (SELECT status_cd FROM dim_order_status WHERE is_deal = '是') AS paid
  FROM ods_order_binlog b
  WHERE op_type <> 'D' AND NOT EXISTS (FROM ods_order_binlog n WHERE n.order_id = b.order_id AND n.row_ver > b.row_ver)
)
SELECT shop_id, count(*) AS live_orders, count(*) FILTER (paid) AS paid_orders,
       CAST(sum(CASE WHEN paid THEN amount_fen ELSE 0 END) AS DECIMAL(18, 0)) * 0.01 AS paid_amount
FROM orders
GROUP BY shop_id
