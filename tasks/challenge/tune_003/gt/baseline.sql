SET @skipped = (${page} - 1) * 20;

DELETE FROM order_page;
PREPARE fill_page FROM "
    INSERT INTO order_page
    SELECT order_id, shop_id, placed_at, amount_fen
    FROM orders STRAIGHT_JOIN shops USING (shop_id)
    WHERE city = '${city}' AND status = '已完成' AND placed_at BETWEEN '${from_day}' AND '${to_day} 23:59:59'
    ORDER BY placed_at DESC, order_id DESC
    LIMIT ?, 20";
EXECUTE fill_page USING @skipped;

DELETE FROM delivery_percentiles;
INSERT INTO delivery_percentiles
SELECT percent, MIN(delivery_minutes)
FROM (
    SELECT delivery_minutes, ROW_NUMBER() OVER (ORDER BY delivery_minutes) AS place, COUNT(*) OVER () AS total
    FROM orders STRAIGHT_JOIN shops USING (shop_id)
    WHERE city = '${city}' AND category = '${category}' AND status = '已完成' AND delivery_minutes IS NOT NULL
        AND placed_at BETWEEN '${from_day}' AND '${to_day} 23:59:59'
) AS ranked
JOIN (SELECT 50 AS percent UNION ALL SELECT 90 UNION ALL SELECT 99) AS percents ON place * 100 >= total * percent
GROUP BY percent;

DELETE FROM top_shops;
INSERT INTO top_shops
SELECT shop_id, SUM(amount_fen) AS revenue_fen
FROM orders STRAIGHT_JOIN shops USING (shop_id)
WHERE city = '${city}' AND status = '已完成' AND placed_at BETWEEN '${from_day}' AND '${to_day} 23:59:59'
GROUP BY shop_id
ORDER BY revenue_fen DESC, shop_id
LIMIT 10;
