INSERT INTO ads_shop_paid_rt
SELECT o.shop_id,
       COUNT(*),
       COUNT(*) FILTER (WHERE s.is_deal = '是'),
       CAST(SUM(CASE WHEN s.is_deal = '是' THEN o.amount_fen ELSE 0 END) * 0.01 AS DECIMAL(18, 2))
FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY order_id ORDER BY row_ver DESC) AS rn
  FROM ods_order_binlog
) o
LEFT JOIN dim_order_status s ON s.status_cd = o.status_cd
WHERE o.rn = 1 AND o.op_type <> 'D'
GROUP BY o.shop_id;
