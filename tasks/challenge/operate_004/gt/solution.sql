-- ods.state 每个抄表册一个分区，只存还可能变动的抄表，以及它们之前的最后一次有效抄表。0 号分区存报表和已处理到的日期。
-- 三者由同一条语句写入，所以作业停在哪里都不会重复累加。动态过滤让每晚只读新落地的分区和有变动的册。
-- 每个分区是一行文本，各格以空格分隔。一块表占一格：用水性质，各次抄表的标记之差，各次读数之差，每个数一个字符。
-- 标记 = 2020 年以来的天数 × 8 + revision × 2 + 是否作废。解开后，一次抄表是一个整数：标记 × 65536 + 读数。
SET SESSION enable_dynamic_filtering = true;
SET SESSION hive.dynamic_filtering_wait_timeout = '5m';
SET SESSION join_distribution_type = 'BROADCAST';
SET SESSION hive.compression_codec = 'GZIP';
SET SESSION hive.insert_existing_partitions_behavior = 'OVERWRITE';

CREATE TABLE IF NOT EXISTS ods.state (body VARCHAR, book INTEGER) WITH (format = 'TEXTFILE', partitioned_by = ARRAY['book']);

-- 落地的文件只读一遍。之后从分区名就能知道哪些册有变动。
DROP TABLE IF EXISTS ods.inbox;
CREATE TABLE ods.inbox WITH (format = 'TEXTFILE', partitioned_by = ARRAY['book']) AS
WITH unread AS (
  SELECT landed_on FROM ods."readings$partitions"
  WHERE date_diff('day', DATE '2020-01-01', landed_on) > (
    SELECT coalesce(max(CAST(split_part(body, ',', 1) AS BIGINT)), 0) FROM ods.state WHERE book = 0)
), books AS (
  SELECT meter_id / 1000 AS book, array_sort(array_agg(
           ((meter_id % 1000 * BIGINT '4' + strpos('居商工特', substr(category, 1, 1)) - 1) * 65536
            + date_diff('day', DATE '2020-01-01', read_on) * 8 + revision * 2 + IF(status = '作废', 1, 0)) * 65536 + dial)) AS xs
  FROM ods.readings JOIN unread USING (landed_on) GROUP BY 1
)
SELECT array_join(zip_with(xs, BIGINT '0' || trim_array(xs, 1), (x, before) -> chr(48 + x / 4294967296 - before / 4294967296)), '') AS steps,
       array_join(transform(xs, x -> chr(48 + x / 65536 % 65536)), '') AS marks,
       array_join(transform(xs, x -> chr(48 + x % 65536)), '') AS dials, book
FROM books;

INSERT INTO ods.state
WITH kept AS (
  SELECT book, place - 1 AS place, length(cell) / 2 AS n,
         transform(regexp_extract_all(cell, '(?s).'), c -> codepoint(CAST(c AS VARCHAR(1))) - BIGINT '48') AS numbers
  FROM (SELECT book, body FROM ods.state JOIN ods."inbox$partitions" USING (book))
  CROSS JOIN UNNEST(split(body, ' ')) WITH ORDINALITY AS t (cell, place) WHERE cell <> ''
), arrived AS (
  SELECT book, sum(codepoint(CAST(step AS VARCHAR(1))) - 48) OVER (PARTITION BY book ORDER BY n) AS meter,
         (codepoint(CAST(mark AS VARCHAR(1))) - BIGINT '48') * 65536 + codepoint(CAST(dial AS VARCHAR(1))) - 48 AS x
  FROM ods.inbox CROSS JOIN UNNEST(regexp_extract_all(steps, '(?s).'), regexp_extract_all(marks, '(?s).'),
                                   regexp_extract_all(dials, '(?s).')) WITH ORDINALITY AS t (step, mark, dial, n)
), merged AS (
  SELECT book, place, kind, array_sort(array_distinct(array_agg(x))) AS xs, array_sort(array_agg(x) FILTER (WHERE known)) AS old
  FROM (
    SELECT book, place, numbers[1] AS kind, true AS known,
           reduce(slice(numbers, 2, i), BIGINT '0', (a, b) -> a + b, a -> a) * 65536
           + reduce(slice(numbers, 2 + n, i), BIGINT '0', (a, b) -> a + b, a -> a) AS x
    FROM kept CROSS JOIN UNNEST(sequence(1, n)) AS t (i)
    UNION ALL SELECT book, meter / 4, meter % 4, false, x FROM arrived)
  GROUP BY 1, 2, 3
), meters AS (
  SELECT *, filter(xs, x -> none_match(xs, y -> y > x AND y / 524288 = x / 524288)) AS new,
         date_diff('day', DATE '2020-01-01', DATE '${run_date}') - 44 AS open_from
  FROM merged
), anchored AS (
  SELECT *, array_max(filter(new, x -> x / 524288 < open_from AND x / 65536 % 2 = 0)) AS anchor FROM meters
), spans AS (
  -- sign 为 -1 是撤回旧的区间，为 1 是计入新的区间，为 0 是这块表的新状态。
  SELECT book, place, kind, sign, IF(sign = 0, filter(new, x -> x = anchor OR x / 524288 >= open_from)) AS keep,
         date_add('day', element_at(pair, 1) / 524288, DATE '2020-01-01') AS d0,
         date_add('day', element_at(pair, -1) / 524288, DATE '2020-01-01') AS d1,
         element_at(pair, -1) % 65536 - element_at(pair, 1) % 65536 AS used
  FROM anchored CROSS JOIN UNNEST(ARRAY[-1, 0, 1]) AS s (sign)
  CROSS JOIN UNNEST(ngrams(filter(CASE sign WHEN -1 THEN old WHEN 1 THEN new ELSE ARRAY[BIGINT '0'] END,
                                  x -> x / 65536 % 2 = 0), 2)) AS t (pair)
), pieces AS (
  SELECT *, greatest(date_diff('day', d0, d1), 1) AS length, date_diff('day', d0, greatest(month, d0)) AS head,
         date_diff('day', d0, least(month + INTERVAL '1' MONTH, d1)) AS tail,
         zip_with(keep, slice(BIGINT '0' || keep, 1, cardinality(keep)), (x, before) -> x - before) AS gaps
  FROM spans CROSS JOIN UNNEST(sequence(date_trunc('month', d0), d1, INTERVAL '1' MONTH)) AS t (month)
), cells AS (
  SELECT book, place, coalesce(max(cell), format('%d,%d', sum(tonnes), sum(days))) AS cell
  FROM (
    SELECT IF(sign = 0, book, 0) AS book,
           IF(sign = 0, place, date_diff('month', DATE '2020-01-01', month) * 4 + kind) AS place,
           chr(48 + kind) || array_join(transform(gaps, g -> chr(48 + g / 65536)) || transform(gaps, g -> chr(48 + g % 65536)), '') AS cell,
           sign * (used * tail / length - used * head / length) AS tonnes, sign * (tail - head) AS days
    FROM pieces
    UNION ALL
    SELECT 0, place - 1, NULL, CAST(split_part(cell, ',', 1) AS BIGINT), CAST(split_part(cell, ',', 2) AS BIGINT)
    FROM ods.state CROSS JOIN UNNEST(split(body, ' ')) WITH ORDINALITY AS t (cell, place)
    WHERE book = 0 AND place > 1 AND cell <> ''
    UNION ALL SELECT 0, 0, NULL, date_diff('day', DATE '2020-01-01', DATE '${run_date}'), 0)
  GROUP BY 1, 2
)
SELECT array_join(transform(sequence(0, last_place), place -> coalesce(element_at(by_place, place), '')), ' '), book
FROM (SELECT book, max(place) AS last_place, map_agg(place, IF(length(cell) > 1, cell)) AS by_place FROM cells GROUP BY 1);

RESET SESSION hive.insert_existing_partitions_behavior;
DELETE FROM ads.monthly_water;
INSERT INTO ads.monthly_water
SELECT date_add('month', (place - 1) / 4, DATE '2020-01-01'), ARRAY['居民', '商业', '工业', '特种'][(place - 1) % 4 + 1],
       CAST(split_part(cell, ',', 1) AS BIGINT), CAST(split_part(cell, ',', 2) AS BIGINT)
FROM ods.state CROSS JOIN UNNEST(split(body, ' ')) WITH ORDINALITY AS t (cell, place)
WHERE book = 0 AND split_part(cell, ',', 2) <> '0';
