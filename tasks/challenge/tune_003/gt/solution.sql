-- 读一行记一次，所以辅助表把同时要用的数字装进同一行。日期一律记作 2024-01-01 之后的天数。
SET group_concat_max_len = 1000000, sort_buffer_size = 64000000, tmp_table_size = 200000000;

CREATE TEMPORARY TABLE segments AS
SELECT city, category, DENSE_RANK() OVER (ORDER BY city) AS city_no, ROW_NUMBER() OVER (ORDER BY city, category) AS segment
FROM (SELECT DISTINCT city FROM shops) AS cities, (SELECT DISTINCT category FROM shops) AS categories;
CREATE TEMPORARY TABLE places (PRIMARY KEY (shop_id)) AS
SELECT shop_id, city_no, segment FROM shops JOIN segments USING (city, category);
CREATE TEMPORARY TABLE numbers (n INT PRIMARY KEY) AS
WITH RECURSIVE counted (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM counted WHERE n < 999) SELECT n FROM counted;

-- 分页：每个城市的订单号按时间排好，每个 3 字节，一行最多 60 个。
CREATE TEMPORARY TABLE daily (PRIMARY KEY (city_no, day)) AS
SELECT city_no, DATEDIFF(placed_at, '2024-01-01') AS day, COUNT(*) AS orders,
    GROUP_CONCAT(RIGHT(CHAR(16777216 + order_id), 3) ORDER BY placed_at, order_id SEPARATOR '') AS ids
FROM orders STRAIGHT_JOIN places USING (shop_id) WHERE status = '已完成' GROUP BY 1, 2;
CREATE TABLE order_lists (city_no TINYINT, first MEDIUMINT, ids VARBINARY(180) NOT NULL, PRIMARY KEY (city_no, first));
INSERT INTO order_lists
SELECT city_no, earlier + n * 60, SUBSTRING(ids, n * 180 + 1, 180)
FROM (SELECT *, SUM(orders) OVER (PARTITION BY city_no ORDER BY day) - orders AS earlier FROM daily) AS counted
STRAIGHT_JOIN numbers ON n < orders / 60
ORDER BY 1, 2;

-- 分位数：每个城市、品类的配送时长按天连成一串，每个 1 字节，一行 190 个。
CREATE TEMPORARY TABLE durations (PRIMARY KEY (segment, day)) AS
SELECT segment, DATEDIFF(placed_at, '2024-01-01') AS day, GROUP_CONCAT(CHAR(delivery_minutes) SEPARATOR '') AS minutes
FROM orders STRAIGHT_JOIN places USING (shop_id) WHERE status = '已完成' AND delivery_minutes IS NOT NULL GROUP BY 1, 2;
CREATE TABLE duration_lists (segment TINYINT, line SMALLINT, minutes VARBINARY(190) NOT NULL, PRIMARY KEY (segment, line));
INSERT INTO duration_lists
SELECT segment, n, SUBSTRING(minutes, n * 190 + 1, 190)
FROM (SELECT segment, GROUP_CONCAT(minutes ORDER BY day SEPARATOR '') AS minutes FROM durations GROUP BY 1) AS whole
STRAIGHT_JOIN numbers ON n < LENGTH(minutes) / 190
ORDER BY 1, 2;

-- 每一天在上面两串里从哪里开始。
CREATE TABLE starts (
    city VARCHAR(8), category VARCHAR(8), day TINYINT UNSIGNED, city_no TINYINT, segment TINYINT,
    orders MEDIUMINT, durations MEDIUMINT, PRIMARY KEY (city, category, day)
);
INSERT INTO starts
SELECT city, category, n, segments.city_no, segments.segment,
    COALESCE(SUM(orders) OVER earlier, 0), COALESCE(SUM(LENGTH(minutes)) OVER earlier, 0)
FROM segments JOIN numbers ON n <= 180
LEFT JOIN daily ON daily.city_no = segments.city_no AND daily.day = n - 1
LEFT JOIN durations ON durations.segment = segments.segment AND durations.day = n - 1
WINDOW earlier AS (PARTITION BY segments.segment ORDER BY n ROWS UNBOUNDED PRECEDING)
ORDER BY 1, 2, 3;

-- 排行：以 10 天为一段。区间内的整段是成交额的下界，连同首尾两段是上界；上界不到第 10 名下界的商家不可能上榜。
CREATE TEMPORARY TABLE sales (PRIMARY KEY (shop_id, day)) AS
SELECT shop_id, DATEDIFF(placed_at, '2024-01-01') AS day, CAST(SUM(amount_fen) AS SIGNED) AS fen
FROM orders WHERE status = '已完成' GROUP BY 1, 2 ORDER BY 1, 2;
CREATE TABLE blocks (PRIMARY KEY (shop_id, block)) AS
SELECT city_no, shop_id, n AS block, COALESCE(fen, 0) AS fen,
    CAST(COALESCE(SUM(fen) OVER (PARTITION BY shop_id ORDER BY n ROWS UNBOUNDED PRECEDING), 0) AS SIGNED) AS so_far
FROM (SELECT city_no, shop_id, n FROM places, numbers WHERE n < 18) AS every
LEFT JOIN (SELECT shop_id, day DIV 10 AS n, CAST(SUM(fen) AS SIGNED) AS fen FROM sales GROUP BY 1, 2) AS sums
    USING (shop_id, n);
CREATE TEMPORARY TABLE contenders AS
SELECT city_no, first, last, shop_id
FROM (
    SELECT a.city_no, a.block AS first, b.block AS last, shop_id, b.so_far - a.so_far + a.fen AS most,
        NTH_VALUE(b.so_far - b.fen - a.so_far, 10) OVER (
            PARTITION BY a.city_no, a.block, b.block ORDER BY b.so_far - b.fen - a.so_far DESC ROWS UNBOUNDED PRECEDING
        ) AS tenth
    FROM blocks AS a JOIN blocks AS b USING (shop_id) WHERE b.block - a.block BETWEEN 2 AND 12
) AS bounds
WHERE most >= COALESCE(tenth, 0);
DROP TABLE blocks;

-- 只有可能上榜的商家才存逐日的累计成交额，每个 4 字节，一行 48 家；常上榜的排在前面。
CREATE TEMPORARY TABLE slots (PRIMARY KEY (shop_id)) AS
SELECT city_no, shop_id, ROW_NUMBER() OVER (PARTITION BY city_no ORDER BY COUNT(*) DESC, shop_id) - 1 AS slot
FROM contenders GROUP BY 1, 2;
CREATE TABLE candidates (
    city_no TINYINT, first TINYINT, last TINYINT, line TINYINT, shops VARBINARY(192) NOT NULL,
    PRIMARY KEY (city_no, first, last, line)
);
INSERT INTO candidates
SELECT city_no, first, last, slot DIV 48, GROUP_CONCAT(RIGHT(CHAR(16777216 + slot * 2048 + shop_id), 3) SEPARATOR '')
FROM contenders JOIN slots USING (city_no, shop_id) GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4;
CREATE TABLE revenues (
    city_no TINYINT, day TINYINT UNSIGNED, line TINYINT, fen VARBINARY(192) NOT NULL, PRIMARY KEY (city_no, day, line)
);
INSERT INTO revenues
SELECT city_no, n, slot DIV 48, GROUP_CONCAT(UNHEX(LPAD(HEX(earlier), 8, '0')) ORDER BY slot SEPARATOR '')
FROM (
    SELECT city_no, slot, n,
        COALESCE(SUM(fen) OVER (PARTITION BY slots.shop_id ORDER BY n ROWS UNBOUNDED PRECEDING), 0) AS earlier
    FROM slots JOIN numbers ON n <= 180 LEFT JOIN sales ON sales.shop_id = slots.shop_id AND day = n - 1
) AS running
GROUP BY 1, 2, 3 ORDER BY 1, 2, 3;

-- @workload
SET group_concat_max_len = 1000000;
SET @from = DATEDIFF('${from_day}', '2024-01-01'), @beyond = DATEDIFF('${to_day}', '2024-01-01') + 1;
SELECT city_no, segment, orders, durations INTO @city, @segment, @orders_from, @durations_from
FROM starts WHERE city = '${city}' AND category = '${category}' AND day = @from;
SELECT orders, durations INTO @orders_beyond, @durations_beyond
FROM starts WHERE city = '${city}' AND category = '${category}' AND day = @beyond;

SET @high = @orders_beyond - (${page} - 1) * 20;
SET @low = GREATEST(@high - 20, @orders_from);
SELECT SUBSTRING(GROUP_CONCAT(ids ORDER BY first SEPARATOR ''), (@low - MIN(first)) * 3 + 1, (@high - @low) * 3) INTO @ids
FROM order_lists WHERE city_no = @city AND first > @low - 60 AND first < @high;
SET @sql = CONCAT(
    'INSERT INTO order_page SELECT order_id, shop_id, placed_at, amount_fen FROM orders WHERE order_id IN (NULL',
    REGEXP_REPLACE(HEX(COALESCE(@ids, '')), '.{6}', ', 0 + 0x$0'), ')'
);
DELETE FROM order_page;
PREPARE fill_page FROM @sql;
EXECUTE fill_page;

-- 在这一串时长上二分，找出不够数的最大时长，再加 1 就是分位数。
SET @n = @durations_beyond - @durations_from, @p50 = 0, @p90 = 0, @p99 = 0, @step = 64;
SELECT CONVERT(SUBSTRING(GROUP_CONCAT(minutes ORDER BY line SEPARATOR ''), @durations_from % 190 + 1, @n) USING utf8mb4)
INTO @minutes
FROM duration_lists WHERE segment = @segment AND line BETWEEN @durations_from DIV 190 AND (@durations_beyond - 1) DIV 190;
SET @sql = CONCAT('SET', REGEXP_REPLACE('509099', '..', " @p$0 = @p$0 + @step * (100 * CHAR_LENGTH(REGEXP_REPLACE(
    @minutes, CONCAT('[^', CHAR(92 USING ascii), 'x01-', CHAR(92 USING ascii), 'x', LPAD(HEX(@p$0 + @step), 2, '0'), ']+'),
    '', 1, 0, 'c')) < @n * $0),"), ' @step = @step DIV 2');
PREPARE halve FROM @sql;
EXECUTE halve; EXECUTE halve; EXECUTE halve; EXECUTE halve; EXECUTE halve; EXECUTE halve; EXECUTE halve;
DELETE FROM delivery_percentiles;
INSERT INTO delivery_percentiles SELECT 50, @p50 + 1 WHERE @n > 0;
INSERT INTO delivery_percentiles SELECT 90, @p90 + 1 WHERE @n > 0;
INSERT INTO delivery_percentiles SELECT 99, @p99 + 1 WHERE @n > 0;

SELECT GROUP_CONCAT(shops SEPARATOR ''), MAX(line) INTO @shops, @lines
FROM candidates WHERE city_no = @city AND first = @from DIV 10 AND last = (@beyond - 1) DIV 10;
SELECT GROUP_CONCAT(fen ORDER BY line SEPARATOR '') INTO @before
FROM revenues WHERE city_no = @city AND day = @from AND line <= @lines;
SELECT GROUP_CONCAT(fen ORDER BY line SEPARATOR '') INTO @after
FROM revenues WHERE city_no = @city AND day = @beyond AND line <= @lines;
DELETE FROM top_shops;
INSERT INTO top_shops
SELECT shop_id, revenue_fen
FROM (
    SELECT CONV(shop, 16, 10) % 2048 AS shop_id,
        CONV(HEX(SUBSTRING(@after, CONV(shop, 16, 10) DIV 2048 * 4 + 1, 4)), 16, 10)
        - CONV(HEX(SUBSTRING(@before, CONV(shop, 16, 10) DIV 2048 * 4 + 1, 4)), 16, 10) AS revenue_fen
    FROM JSON_TABLE(
        CONCAT('[', SUBSTRING(REGEXP_REPLACE(HEX(@shops), '.{6}', ',"$0"'), 2), ']'), '$[*]' COLUMNS (shop CHAR(6) PATH '$')
    ) AS listed
) AS exact
WHERE revenue_fen > 0
ORDER BY revenue_fen DESC, shop_id
LIMIT 10;
