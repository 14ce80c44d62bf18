CREATE OR REPLACE TABLE channel_revenue AS
WITH placed AS (
    -- A refunded order earns nothing, but uses up the touches before it. A cancelled one never happened.
    SELECT *, lag(ordered_at, 1, '-infinity') OVER (PARTITION BY customer_id ORDER BY ordered_at) AS previous
    FROM orders WHERE status <> 'cancelled'
), sales AS (
    SELECT *, goods - discount AS value, if(coupon_channel IS NULL, 0, 0.25) AS coupon_share
    FROM placed WHERE status = 'completed'
), journeys AS (
    SELECT order_id, touched_at, coalesce(channel, 'unattributed') AS channel,
           CASE WHEN channel = 'direct' THEN 3 WHEN kind = 'view' THEN 2 ELSE 1 END AS tier
    FROM sales s LEFT JOIN touches t
      ON t.customer_id = s.customer_id AND touched_at > previous AND touched_at < ordered_at
     AND date_diff('day', touched_at, ordered_at) <= 14
    QUALIFY tier = min(tier) OVER (PARTITION BY order_id)
), steps AS (
    FROM journeys QUALIFY channel IS DISTINCT FROM lag(channel) OVER (PARTITION BY order_id ORDER BY touched_at)
), weighed AS (
    SELECT *, row_number() OVER (PARTITION BY order_id ORDER BY touched_at) AS place,
           count(*) OVER (PARTITION BY order_id) AS length,
           CASE place WHEN length THEN 0.5 WHEN 1 THEN 0.3 ELSE 0.2 / (length - 2) END AS weight
    FROM steps
), credits AS (
    SELECT ordered_at, channel, value * (1 - coupon_share) * weight / sum(weight) OVER (PARTITION BY order_id) AS revenue
    FROM weighed JOIN sales USING (order_id)
    UNION ALL
    SELECT ordered_at, coupon_channel, value * coupon_share FROM sales WHERE coupon_share > 0
)
SELECT ordered_at::DATE AS order_date, channel, round(sum(revenue), 2) AS revenue FROM credits GROUP BY 1, 2;
