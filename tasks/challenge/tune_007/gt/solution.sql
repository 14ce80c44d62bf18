-- Each tile's days are cut into periods. A period's file has each item's total before it, and its days. Any range is then
-- the difference of two running totals, from two small files. Hive puts the integer n into bucket n, and compressed text
-- has no footer to read. Slots below 384 are for channels, then 1440 for stores, and the rest for products.
SET SESSION join_distribution_type = 'BROADCAST';

CREATE TABLE mart.staged AS
WITH lines AS (
  SELECT order_id, net_cents, CAST(date_diff('day', DATE '2023-01-01', sold_on) AS INTEGER) AS d,
         channel_id, s.store_id, s.product_id, region_id - 1 AS region, category_id - 1 AS category
  FROM shop.sales s JOIN shop.stores t ON t.store_id = s.store_id JOIN shop.products p ON p.product_id = s.product_id
  WHERE NOT voided
), facts AS (
  SELECT region * 48 AS first_slot, 15 AS length, channel_id AS item, d, net_cents, order_id FROM lines
  UNION ALL SELECT 384 + (category * 8 + region) * 6, 120, store_id, d, net_cents, order_id FROM lines
  UNION ALL SELECT 1824 + category * 24, 30, product_id, d, net_cents, order_id FROM lines
), daily AS (
  SELECT first_slot, length, item, d, sum(net_cents) AS revenue, count(DISTINCT order_id) AS orders
  FROM facts GROUP BY 1, 2, 3, 4
), own AS (
  SELECT first_slot, length, item, d / length AS period, sum(revenue) AS revenue, sum(orders) AS orders,
         array_sort(array_agg((d % length * BIGINT '10000' + orders) * 1000000000 + revenue)) AS days
  FROM daily GROUP BY 1, 2, 3, 4
), carried AS (
  SELECT first_slot + later AS slot, item, sum(IF(later > period, revenue, 0)) AS revenue,
         sum(IF(later > period, orders, 0)) AS orders, coalesce(arbitrary(IF(later = period, days)), ARRAY[]) AS days
  FROM own CROSS JOIN UNNEST(sequence(period, 720 / length - 1)) AS t (later) GROUP BY 1, 2
)
-- One bit for each day with sales, 60 to a number. A day's orders are one character.
SELECT CAST(slot AS INTEGER) AS slot, item, revenue, orders,
       transform(ARRAY[0, 1], half -> reduce(
         transform(days, day -> CAST(day / 10000000000000 AS INTEGER)), BIGINT '0',
         (bits, day) -> bits + IF(day / 60 = half, bitwise_left_shift(BIGINT '1', day % 60), 0), bits -> bits)) AS days,
       transform(days, day -> day % 1000000000) AS day_revenue,
       array_join(transform(days, day -> chr(48 + day / 1000000000 % 10000)), '') AS day_orders
FROM carried;

SET SESSION hive.compression_codec = 'GZIP';
CREATE TABLE mart.periods WITH (format = 'TEXTFILE', bucketed_by = ARRAY['slot'], bucket_count = 2544) AS
SELECT * FROM mart.staged WHERE slot < 848;
INSERT INTO mart.periods SELECT * FROM mart.staged WHERE slot BETWEEN 848 AND 1695;
INSERT INTO mart.periods SELECT * FROM mart.staged WHERE slot > 1695;
DROP TABLE mart.staged;

-- @workload
DELETE FROM mart.dashboard;

INSERT INTO mart.dashboard
WITH ends AS (
  -- The total up to the first day, which is taken off, and the total up to and including the last.
  SELECT item, revenue, orders, days, day_revenue, day_orders, slot, sign,
         date_diff('day', DATE '2023-01-01', IF(sign < 0, DATE '${from_day}', DATE '${to_day}')) AS d,
         CASE WHEN slot < 384 THEN 15 WHEN slot < 1824 THEN 120 ELSE 30 END AS length,
         CASE WHEN slot < 384 THEN slot % 48 WHEN slot < 1824 THEN slot % 6 ELSE slot % 24 END AS period
  FROM mart.periods CROSS JOIN UNNEST(ARRAY[-1, 1]) AS t (sign)
  WHERE slot IN (
    CAST((${region_id} - 1) * 48 + date_diff('day', DATE '2023-01-01', DATE '${from_day}') / 15 AS INTEGER),
    CAST((${region_id} - 1) * 48 + date_diff('day', DATE '2023-01-01', DATE '${to_day}') / 15 AS INTEGER),
    CAST(330 + ${category_id} * 48 + ${region_id} * 6 + date_diff('day', DATE '2023-01-01', DATE '${from_day}') / 120 AS INTEGER),
    CAST(330 + ${category_id} * 48 + ${region_id} * 6 + date_diff('day', DATE '2023-01-01', DATE '${to_day}') / 120 AS INTEGER),
    CAST(1800 + ${category_id} * 24 + date_diff('day', DATE '2023-01-01', DATE '${from_day}') / 30 AS INTEGER),
    CAST(1800 + ${category_id} * 24 + date_diff('day', DATE '2023-01-01', DATE '${to_day}') / 30 AS INTEGER))
), cut AS (
  SELECT *, CAST(d % length + IF(sign > 0, 1, 0) AS INTEGER) AS upto FROM ends WHERE period = d / length
), counted AS (
  SELECT *, bit_count(bitwise_and(days[1], bitwise_left_shift(BIGINT '1', least(upto, 60)) - 1), 64)
          + bit_count(bitwise_and(days[2], bitwise_left_shift(BIGINT '1', greatest(upto - 60, 0)) - 1), 64) AS n
  FROM cut
), totals AS (
  SELECT item, length,
         sign * reduce(slice(day_revenue, 1, n), revenue, (total, day) -> total + day, total -> total) AS revenue,
         sign * reduce(regexp_extract_all(substr(day_orders, 1, n), '(?s).'), orders,
                       (total, day) -> total + codepoint(CAST(day AS VARCHAR(1))) - 48, total -> total) AS orders
  FROM counted
), gathered AS (
  -- One array is all that passes between stages.
  SELECT array_agg(CAST(ROW(length, item, revenue, orders) AS ROW(a TINYINT, b SMALLINT, c INTEGER, d INTEGER))) AS parts
  FROM totals
), ranked AS (
  SELECT length, item, sum(revenue) AS revenue, sum(orders) AS orders,
         row_number() OVER (PARTITION BY length ORDER BY sum(revenue) DESC, item) AS place
  FROM gathered CROSS JOIN UNNEST(parts) AS t (length, item, revenue, orders) GROUP BY 1, 2 HAVING sum(orders) > 0
)
SELECT CASE length WHEN 15 THEN 'channel' WHEN 120 THEN 'store' ELSE 'product' END, item, revenue, orders
FROM ranked WHERE length <> 30 OR place <= 10;
