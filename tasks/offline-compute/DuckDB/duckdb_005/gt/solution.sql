DELETE FROM bought_together;

INSERT INTO bought_together
WITH basket AS (
    SELECT DISTINCT order_id, product_id
    FROM ods_order JOIN ods_order_line AS l USING (order_id) JOIN dim_sku USING (sku)
    LEFT JOIN (SELECT line_id, sum(quantity) AS returned FROM ods_return GROUP BY line_id) USING (line_id)
    WHERE placed_at >= DATE '${until}' - 60 AND placed_at < DATE '${until}'
        AND unit_price_cents > 0 AND quantity > coalesce(returned, 0)
),
counted AS (
    SELECT *, count(*) OVER (PARTITION BY product_id) AS holding, count(DISTINCT order_id) OVER () AS everything FROM basket
),
pair AS (
    SELECT a.product_id, b.product_id AS partner_id, count(*) AS baskets,
        count(*) * a.everything / (a.holding * b.holding) AS lift
    FROM counted AS a JOIN counted AS b ON a.order_id = b.order_id AND a.product_id <> b.product_id
    GROUP BY a.product_id, b.product_id, a.everything, a.holding, b.holding
)
SELECT product_id, row_number() OVER (PARTITION BY product_id ORDER BY lift DESC, partner_id) AS position,
    partner_id, baskets, round(lift, 3)
FROM pair
WHERE baskets >= 5 AND lift > 1 AND partner_id IN (SELECT product_id FROM dim_product WHERE discontinued_on IS NULL)
QUALIFY position <= 3;
