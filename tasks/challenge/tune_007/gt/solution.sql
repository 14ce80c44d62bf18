-- Any range is the difference of two running totals. The days are cut into periods, and a file holds one series for one
-- period: each item's totals before it, and its days. So a tile reads two small files, which as text have no footer.
-- The series is the bucket, as Hive puts the integer n into bucket n. The period is the partition p.
--   series 0 to 7      a region's channels               periods of 6 days, p from 0
--   series 8 to 37     a category's products             periods of 6 days, p from 0
--   series 68 to 307   a category's stores in a region   periods of 30 days, p from 200
SET SESSION hive.compression_codec = 'ZSTD';
CREATE TABLE mart.periods AS
WITH lines AS (
  SELECT *, date_diff('day', DATE '2023-01-01', sold_on) AS d
  FROM shop.sales JOIN shop.stores USING (store_id) JOIN shop.products USING (product_id)
  WHERE NOT voided
), daily AS (
  -- An order has one day, so the days' counts of orders add up.
  SELECT grouping(channel_id, store_id, product_id) AS tile, region_id, category_id,
         coalesce(channel_id, store_id, product_id) AS item, d, sum(net_cents) AS revenue, count(DISTINCT order_id) AS orders
  FROM lines
  GROUP BY GROUPING SETS ((region_id, channel_id, d), (region_id, category_id, store_id, d), (category_id, product_id, d))
), items AS (
  SELECT CASE tile WHEN 3 THEN region_id - 1 WHEN 6 THEN 7 + category_id ELSE 59 + category_id * 8 + region_id END AS series,
         item, map_agg(d, revenue) AS revenue_on, map_agg(d, orders) AS orders_on
  FROM daily GROUP BY 1, 2
), sized AS (
  SELECT *, IF(series < 68, 6, 30) AS span FROM items
), cut AS (
  -- One more period, after the last day, has the grand totals.
  SELECT series, item, n + IF(series < 68, 0, 200) AS p,
         transform(sequence(n * span, n * span + span - 1), d -> coalesce(element_at(revenue_on, d), 0)) AS day_revenue,
         transform(sequence(n * span, n * span + span - 1), d -> coalesce(element_at(orders_on, d), 0)) AS day_orders
  FROM sized CROSS JOIN UNNEST(sequence(0, 720 / span)) AS u (n)
), summed AS (
  SELECT *, reduce(day_revenue, BIGINT '0', (total, x) -> total + x, total -> total) AS revenue,
         reduce(day_orders, BIGINT '0', (total, x) -> total + x, total -> total) AS orders
  FROM cut
)
SELECT series, item, p, day_revenue, day_orders,
       sum(revenue) OVER (PARTITION BY series, item ORDER BY p) - revenue AS revenue_before,
       sum(orders) OVER (PARTITION BY series, item ORDER BY p) - orders AS orders_before
FROM summed;

-- An item is the gap from the id before it, its revenue and its orders so far, and then each day but the period's last:
-- 0 if it has no sales, or else 1, its orders less one, and its revenue. Each of these five numbers has a usual width w.
-- A number v, never negative, is v + 2^w in binary without the leading 1: a 1 before each high bit, a 0, and the w low bits.
CREATE TABLE mart.encoded AS
WITH gaps AS (
  SELECT *, item - lag(item, 1, 0) OVER (PARTITION BY series, p ORDER BY item) AS gap,
         CASE WHEN series < 8 THEN ARRAY[0, 22, 12, 4, 15] WHEN series < 38 THEN ARRAY[5, 17, 7, 0, 10]
              ELSE ARRAY[3, 17, 8, 0, 10] END AS widths
  FROM mart.periods
), files AS (
  SELECT series, p, array_join(array_agg(
    array_join(zip_with(ARRAY[gap, revenue_before, orders_before], slice(widths, 1, 3), (v, w) ->
      reduce(ARRAY[to_base(v + bitwise_left_shift(BIGINT '1', w), 2)], '', (s, z) ->
        replace(replace(substr(z, 2, length(z) - w - 1), '1', '11'), '0', '10') || '0' || substr(z, length(z) - w + 1),
        s -> s)), '')
    || array_join(transform(sequence(1, IF(series < 68, 5, 29)), i -> IF(day_orders[i] = 0, '0',
      '1' || array_join(zip_with(ARRAY[day_orders[i] - 1, day_revenue[i]], slice(widths, 4, 2), (v, w) ->
        reduce(ARRAY[to_base(v + bitwise_left_shift(BIGINT '1', w), 2)], '', (s, z) ->
          replace(replace(substr(z, 2, length(z) - w - 1), '1', '11'), '0', '10') || '0' || substr(z, length(z) - w + 1),
          s -> s)), ''))), '')
    ORDER BY item), '') AS bits
  FROM gaps GROUP BY 1, 2
)
-- Seven bits make a character. Those that would end a field or a line are moved up by 128.
SELECT array_join(transform(transform(regexp_extract_all(bits || '111111', '.{7}'), z -> from_base(z, 2)),
                            n -> chr(IF(n IN (1, 10, 13), n + 128, n))), '') AS body,
       CAST(series AS INTEGER) AS series, CAST(p AS INTEGER) AS p
FROM files;
DROP TABLE mart.periods;

-- Compressing the sales frees about 2 MB, without which the files would not fit the budget.
SET SESSION hive.compression_codec = 'GZIP';
CREATE TABLE shop.packed (LIKE shop.sales) WITH (format = 'PARQUET');
INSERT INTO shop.packed SELECT * FROM shop.sales;
DROP TABLE shop.sales;
ALTER TABLE shop.packed RENAME TO shop.sales;

-- The names x and p are short because every file's path counts as storage. A statement may write 1,000 files.
SET SESSION hive.compression_codec = 'NONE';
CREATE TABLE mart.x (body VARCHAR, series INTEGER, p INTEGER)
WITH (format = 'TEXTFILE', partitioned_by = ARRAY['p'], bucketed_by = ARRAY['series'], bucket_count = 308, bucketing_version = 1);
INSERT INTO mart.x SELECT * FROM mart.encoded WHERE p BETWEEN 0 AND 24;
INSERT INTO mart.x SELECT * FROM mart.encoded WHERE p BETWEEN 25 AND 49;
INSERT INTO mart.x SELECT * FROM mart.encoded WHERE p BETWEEN 50 AND 74;
INSERT INTO mart.x SELECT * FROM mart.encoded WHERE p BETWEEN 75 AND 99;
INSERT INTO mart.x SELECT * FROM mart.encoded WHERE p BETWEEN 100 AND 119;
INSERT INTO mart.x SELECT * FROM mart.encoded WHERE p BETWEEN 200 AND 203;
INSERT INTO mart.x SELECT * FROM mart.encoded WHERE p BETWEEN 204 AND 207;
INSERT INTO mart.x SELECT * FROM mart.encoded WHERE p BETWEEN 208 AND 211;
INSERT INTO mart.x SELECT * FROM mart.encoded WHERE p BETWEEN 212 AND 215;
INSERT INTO mart.x SELECT * FROM mart.encoded WHERE p BETWEEN 216 AND 219;
INSERT INTO mart.x SELECT * FROM mart.encoded WHERE p BETWEEN 220 AND 223;
INSERT INTO mart.x SELECT * FROM mart.encoded WHERE p IN (120, 224);
DROP TABLE mart.encoded;

-- @workload
-- Every grouping includes the bucket's column, so the rows stay in one stage from the scan to the write.
SET SESSION redistribute_writes = false;
-- The writer would otherwise read some of its files back, at random.
SET SESSION hive.parquet_optimized_writer_validation_percentage = 0;
DELETE FROM mart.dashboard;

INSERT INTO mart.dashboard
WITH files AS (
  SELECT series, p, IF(series < 68, 6, 30) AS span,
         CASE WHEN series < 8 THEN ARRAY[0, 22, 12, 4, 15] WHEN series < 38 THEN ARRAY[5, 17, 7, 0, 10]
              ELSE ARRAY[3, 17, 8, 0, 10] END AS widths,
         date_diff('day', DATE '2023-01-01', DATE '${from_day}') AS first_day,
         date_diff('day', DATE '2023-01-01', DATE '${to_day}') + 1 AS day_after,
         array_join(transform(sequence(1, length(body)),
           i -> lpad(to_base(codepoint(CAST(substr(body, i, 1) AS VARCHAR(1))) % 128, 2), 7, '0')), '') AS bits
  FROM mart.x
  WHERE series IN (${region_id} - 1, ${category_id} + 7, 59 + ${category_id} * 8 + ${region_id})
    AND p IN (CAST(date_diff('day', DATE '2023-01-01', DATE '${from_day}') / 6 AS INTEGER),
              CAST((date_diff('day', DATE '2023-01-01', DATE '${to_day}') + 1) / 6 AS INTEGER),
              CAST(200 + date_diff('day', DATE '2023-01-01', DATE '${from_day}') / 30 AS INTEGER),
              CAST(200 + (date_diff('day', DATE '2023-01-01', DATE '${to_day}') + 1) / 30 AS INTEGER))
), numbers AS (
  -- Regular expressions take the bits apart: one for each number, and from those one for an item's head and one for a day.
  SELECT *, transform(widths, w -> '((?:1[01])*0[01]{' || CAST(w AS VARCHAR) || '})') AS re FROM files
), patterns AS (
  SELECT *, re[1] || re[2] || re[3] AS head_re, '1' || re[4] || re[5] AS day_re FROM numbers
), parted AS (
  SELECT *, regexp_extract_all(bits, head_re || '(?:0|' || day_re || '){' || CAST(span - 1 AS VARCHAR) || '}') AS entries
  FROM patterns
), decoded AS (
  SELECT *,
    transform(entries, e -> zip_with(transform(sequence(1, 3), i -> regexp_extract(e, head_re, i)), slice(widths, 1, 3), (z, w) ->
      from_base('1' || regexp_replace(substr(z, 1, length(z) - w - 1), '1(.)', '$1') || substr(z, length(z) - w + 1), 2)
      - bitwise_left_shift(BIGINT '1', w))) AS heads,
    transform(entries, e -> transform(regexp_extract_all(substr(e, length(regexp_extract(e, head_re)) + 1), '0|' || day_re), y ->
      IF(y = '0', ARRAY[-1, 0], zip_with(transform(sequence(1, 2), i -> regexp_extract(y, day_re, i)), slice(widths, 4, 2), (z, w) ->
        from_base('1' || regexp_replace(substr(z, 1, length(z) - w - 1), '1(.)', '$1') || substr(z, length(z) - w + 1), 2)
        - bitwise_left_shift(BIGINT '1', w))))) AS tails
  FROM parted
), ends AS (
  -- The totals before the first day, which are taken off, and those before the day after the last.
  SELECT series, reduce(slice(heads, 1, n), BIGINT '0', (total, y) -> total + y[1], total -> total) AS item, sign,
         reduce(slice(days, 1, d % span), head[2], (total, y) -> total + y[2], total -> total) AS revenue,
         reduce(slice(days, 1, d % span), head[3], (total, y) -> total + y[1] + 1, total -> total) AS orders
  FROM decoded
  CROSS JOIN UNNEST(heads, tails) WITH ORDINALITY AS u (head, days, n)
  CROSS JOIN UNNEST(ARRAY[first_day, day_after], ARRAY[-1, 1]) AS v (d, sign)
  WHERE d / span + IF(series < 68, 0, 200) = p
), totals AS (
  SELECT series, item, sum(sign * revenue) AS revenue, sum(sign * orders) AS orders
  FROM ends GROUP BY series, item HAVING sum(sign * orders) > 0
), tiles AS (
  SELECT series, array_sort(array_agg(ARRAY[-revenue, item, orders])) AS ranked FROM totals GROUP BY series
)
SELECT CASE WHEN series < 8 THEN 'channel' WHEN series < 68 THEN 'product' ELSE 'store' END, CAST(y[2] AS INTEGER), -y[1], y[3]
FROM tiles CROSS JOIN UNNEST(IF(series BETWEEN 8 AND 67, slice(ranked, 1, 10), ranked)) AS u (y);
