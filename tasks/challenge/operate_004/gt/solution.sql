-- ads.water_state 只追加，不改写。分区 p 是册号，或已处理到的日期的相反数。它按 name 分桶，一行一个小文件，动态过滤只打开用得着的桶：
--   小组  相邻 4 块表的抄表和更正。只有迟到的记录才读它。
--   摘要  一册各块表最后一次有效抄表。晚于该册水位（已知的最晚抄表日）的记录只需要它。水位一变，就换个名字重写。
--   w、t  各册的水位，和各月的合计。它们在 p < 0 的分区里。
-- 它们由同一条 INSERT 写入，所以作业停在哪里都不会重复累加。
--
-- 日期是 2023-12-31 以来的天数。一次抄表的标记 mark = 日期 × 8 + revision × 2 + 是否有效。
-- 小组和摘要都是位串，每 7 位存成一个字符。开头是基准日（n = 10），然后每次抄表依次是：
--   表的序号增加了几，就写几个 1，再写一个 0。
--   日期如预计（一块表的第一次是基准日，其后每隔 30 天）且是有效的初次录入，写 0；否则写 1、偏差（n = 0）和标记的低 3 位。
--   一块表的第一个读数（n = 8），或与上一个的差（n = 4）。
-- 注明 n 的数用变长编码：加上 2 的 n 次方后去掉最高位，高位每位前加 1，再写一个 0 和低 n 位。
SET SESSION enable_dynamic_filtering = true;
SET SESSION enable_large_dynamic_filters = true;
SET SESSION hive.dynamic_filtering_wait_timeout = '5m';
SET SESSION join_reordering_strategy = 'NONE';
SET SESSION hive.bucket_execution_enabled = false;
SET SESSION hive.compression_codec = 'NONE';
-- 一个写入器能同时写的文件有限，而第一晚要写的很多。
SET SESSION query_max_memory_per_node = '4GB';
SET SESSION hive.parallel_partitioned_bucketed_writes = false;
SET SESSION task_max_writer_count = 16;

CREATE TABLE IF NOT EXISTS ads.water_state (name VARCHAR, b VARCHAR, p BIGINT)
WITH (format = 'TEXTFILE', partitioned_by = ARRAY['p'], bucketed_by = ARRAY['name'], bucket_count = 32749, bucketing_version = 2);

-- 读文件的 WITH 子句只引用一次，因为每引用一次就要重读一遍。
INSERT INTO ads.water_state
WITH progress AS (
  SELECT coalesce(-min(p), 0) AS done, min(p) AS p FROM ads."water_state$partitions" WHERE p < 0
), unread AS (
  SELECT date_add('day', n, DATE '2023-12-31') AS night
  FROM progress CROSS JOIN UNNEST(sequence(date_diff('day', DATE '2023-12-31', DATE '${run_date}') - 3, date_diff('day', DATE '2023-12-31', DATE '${run_date}'))) AS t (n)
  WHERE n > done
), last_night AS (
  SELECT name, b FROM ads.water_state JOIN progress USING (p)
  WHERE p < 0 AND p > -date_diff('day', DATE '2023-12-31', DATE '${run_date}')
), arrived AS (
  -- 一条记录是 [序号, 标记, 读数, 用水性质]。每册的水位带一条序号为 -1 的空记录，好让它传到最后。
  SELECT CAST(meter_id / 1000 AS BIGINT) AS book, 0 AS level,
         ARRAY[meter_id % 1000, date_diff('day', DATE '2023-12-31', read_on) * 8 + revision * 2 + IF(status = '正常', 1, 0),
               dial, array_position(ARRAY['居民', '商业', '工业', '特种'], category) - 1] AS x
  FROM ods.readings r JOIN unread ON r.landed_on = unread.night
  UNION ALL
  SELECT from_base(z, 36) % 1000, from_base(z, 36) / 1000, ARRAY[BIGINT '-1', 0, 0, NULL]
  FROM last_night CROSS JOIN UNNEST(split(b, ',')) AS t (z) WHERE name = 'w'
), books AS (
  SELECT book, max(level) AS old_level, max(greatest(level, x[2] / 8)) AS level, array_agg(x) AS news FROM arrived GROUP BY book
), wanted AS (
  -- part 是小组在册内的编号，-1 是摘要。
  SELECT book, old_level, level, IF(part < 0, news, ARRAY[]) AS news, greatest(part, 0) * 4 AS origin,
         CASE WHEN part >= 0 THEN chr(33 + (book * 500 + part) % 90) || chr(33 + (book * 500 + part) / 90 % 90)
                                  || chr(33 + (book * 500 + part) / 8100)
              WHEN level > old_level THEN CAST(book * 1000000 + old_level AS VARCHAR) END AS name
  FROM books CROSS JOIN UNNEST(
    array_distinct(transform(filter(news, x -> x[1] >= 0 AND x[2] / 8 <= old_level), x -> x[1] / 4)) || BIGINT '-1') AS t (part)
), joined AS (
  SELECT book, old_level, level, news, origin,
         array_join(transform(regexp_extract_all(b, '(?s).'),
                              z -> lpad(to_base(codepoint(CAST(z AS VARCHAR(1))) % 128, 2), 7, '0')), '') AS bits
  FROM ads.water_state s RIGHT JOIN wanted w ON s.name = w.name AND s.p = IF(w.name IS NOT NULL, book)
), cut AS (
  SELECT *, regexp_extract(bits, '^(?:1.)*0.{10}') AS head FROM joined
), parsed AS (
  -- 每次抄表拆成 [序号的增量, 日期的偏差, 标记的低 3 位, 读数或差]。
  SELECT book, old_level, level, news, origin,
    from_base('1' || regexp_replace(substr(head, 1, length(head) - 11), '1(.)', '$1') || substr(head, -10), 2) - 1024 AS base,
    transform(transform(
      regexp_extract_all(substr(bits, length(head) + 1),
                         '1+0(?:0|1(?:1.)*0...)(?:1.)*0.{8}|0(?:0|1(?:1.)*0...)(?:1.)*0.{4}'),
      z -> split(regexp_replace(z, '^(1*)0(?:0|1((?:1.)*)0(...))((?:1.)*)0(.*)', '$1,$2,$3,$4,$5'), ',')),
      f -> ARRAY[length(f[1]), from_base('1' || regexp_replace(f[2], '1(.)', '$1'), 2), IF(f[3] = '', 1, from_base(f[3], 2)),
                 from_base('1' || regexp_replace(f[4], '1(.)', '$1') || f[5], 2) - IF(f[1] = '', 16, 256)]) AS fields
  FROM cut
), records AS (
  -- 新到的记录，加上旧的（held）。
  SELECT book, old_level, level, x[1] AS meter, x[2] AS mark, x[3] AS dial, x[4] AS kind, x[4] IS NULL AS held
  FROM parsed CROSS JOIN UNNEST(concat(news, IF(fields IS NULL, ARRAY[], reduce(fields, ARRAY[ARRAY[origin - 1, 0, 0, NULL]],
    (s, f) -> s || ARRAY[ARRAY[element_at(s, -1)[1] + f[1],
                               (IF(f[1] > 0, base, element_at(s, -1)[2] / 8 + 30) + f[2] / 2 * (1 - f[2] % 2 * 2)) * 8 + f[3],
                               IF(f[1] > 0, 0, element_at(s, -1)[3]) + f[4], NULL]],
    s -> slice(s, 2, cardinality(s)))))) AS t (x)
), days AS (
  -- 一块表一天一行，取最大的 revision：[标记, 读数, 今晚之前的标记, 今晚之前的读数]。
  SELECT book, old_level, level, meter, max(kind) AS kind,
         ARRAY[max(mark), max_by(dial, mark), max(IF(held, mark, 0)), max_by(dial, IF(held, mark, 0))] AS x
  FROM records GROUP BY book, old_level, level, meter, mark / 8
), meters AS (
  SELECT book, old_level, level, meter, max(kind) AS kind, array_sort(array_agg(x)) AS history
  FROM days GROUP BY book, old_level, level, meter
), compared AS (
  -- old 和 new 是今晚之前和之后的有效抄表 [日期, 读数]。早于 open_from 的抄表不会再变。
  SELECT *, transform(filter(history, x -> x[3] % 2 = 1), x -> ARRAY[x[3] / 8, x[4]]) AS old,
         transform(filter(history, x -> x[1] % 2 = 1), x -> ARRAY[x[1] / 8, x[2]]) AS new,
         filter(history, x -> x[1] > x[3]) AS changed,
         slice(reverse(filter(history, x -> x[1] % 2 = 1)), 1, 1) AS latest,
         date_diff('day', DATE '2023-12-31', DATE '${run_date}') - 44 AS open_from
  FROM meters
), kept AS (
  -- 一个区间是 [d0, r0, d1, r1, 符号]。有变动的表撤回旧的区间，计入新的区间。
  SELECT *,
    IF(old_level > 0, changed,
       slice(reverse(filter(history, x -> x[1] % 2 = 1 AND x[1] / 8 < open_from)), 1, 1)
       || filter(history, x -> x[1] / 8 >= open_from)) AS for_group,
    CASE WHEN level > old_level THEN latest WHEN cardinality(changed) > 0 THEN array_union(changed, latest)
         ELSE ARRAY[] END AS for_summary,
    IF(cardinality(changed) = 0, ARRAY[],
       transform(filter(ngrams(old, 2), x -> cardinality(x) = 2), x -> x[1] || x[2] || BIGINT '-1')
       || transform(filter(ngrams(new, 2), x -> cardinality(x) = 2), x -> x[1] || x[2] || BIGINT '1')) AS spans
  FROM compared
), pieces AS (
  -- 要写的内容 [k, id, 数, 天数]。k 为 0 是合计，id = 月份 × 4 + 用水性质；为 1 是水位；更大是小组；为负是摘要。
  -- p 是区间落在一个月里的部分：[月份, 起点距 d0 的天数, 终点距 d0 的天数]。
  SELECT y FROM kept CROSS JOIN UNNEST(ARRAY[ARRAY[1, level * 1000 + book, 0, 0]]
    || transform(for_group, x -> ARRAY[book * 500 + meter / 4, meter % 4 * 1048576 + x[1], x[2], 0])
    || transform(for_summary, x -> ARRAY[-book * 1000000 - level, meter * 1048576 + x[1], x[2], 0])
    || flatten(transform(spans, x -> transform(
      transform(
        sequence(date_diff('month', DATE '2024-01-01', date_add('day', x[1], DATE '2023-12-31')),
                 date_diff('month', DATE '2024-01-01', date_add('day', x[3] - 1, DATE '2023-12-31'))),
        m -> ARRAY[m, greatest(x[1], date_diff('day', DATE '2023-12-31', date_add('month', m, DATE '2024-01-01'))) - x[1],
                   least(x[3], date_diff('day', DATE '2023-12-31', date_add('month', m + 1, DATE '2024-01-01'))) - x[1]]),
      p -> ARRAY[0, p[1] * 4 + kind,
                 x[5] * ((x[4] - x[2]) * p[3] / (x[3] - x[1]) - (x[4] - x[2]) * p[2] / (x[3] - x[1])),
                 x[5] * (p[3] - p[2])])))) AS t (y)
  UNION ALL
  SELECT BIGINT '0' || transform(split(z, ','), v -> from_base(v, 36))
  FROM last_night CROSS JOIN UNNEST(regexp_extract_all(b, '[^;]+')) AS t (z) WHERE name = 't'
), items AS (
  SELECT y[1] AS k, ARRAY[y[2], sum(y[3]), sum(y[4])] AS x FROM pieces GROUP BY y[1], y[2]
), lists AS (
  SELECT k, array_sort(array_agg(x)) AS list FROM items GROUP BY k
), paired AS (
  -- 每次抄表是 [序号的增量, 标记, 读数, 上一次的日期, 上一次的读数]。
  SELECT k, list, zip_with(list, ARRAY[ARRAY[BIGINT '-1048576', 0, 0]] || slice(list, 1, cardinality(list) - 1),
    (x, p) -> ARRAY[x[1] / 1048576 - p[1] / 1048576, x[1] % 1048576, x[2], p[1] % 1048576 / 8, p[2]]) AS readings
  FROM lists
), based AS (
  SELECT *, transform(ARRAY[array_sort(transform(filter(readings, x -> x[1] > 0), x -> x[2] / 8))],
                      d -> element_at(d, cardinality(d) / 2 + 1))[1] AS base
  FROM paired
), tokens AS (
  -- [位数, 值] 是定长的数，[-1 - n, 值] 是变长的数，[NULL, 个数] 是一串 1。
  SELECT k, list, IF(k NOT IN (0, 1), ARRAY[ARRAY[-11, base]] || flatten(transform(
    transform(readings, x -> x || (x[2] / 8 - IF(x[1] > 0, base, x[4] + 30))),
    x -> ARRAY[ARRAY[NULL, x[1]]]
      || IF(x[6] = 0 AND x[2] % 8 = 1, ARRAY[ARRAY[BIGINT '2', 0]],
            ARRAY[ARRAY[BIGINT '2', 1], ARRAY[-1, abs(x[6]) * 2 - IF(x[6] > 0, 1, 0)], ARRAY[3, x[2] % 8]])
      || ARRAY[IF(x[1] > 0, ARRAY[-9, x[3]], ARRAY[-5, x[3] - x[5]])]))) AS codes
  FROM based
), coded AS (
  SELECT k, list, array_join(transform(codes, c -> CASE
    WHEN c[1] IS NULL THEN rpad('', c[2], '1')
    WHEN c[1] > 0 THEN lpad(to_base(c[2], 2), c[1], '0')
    ELSE regexp_replace(substr(to_base(bitwise_right_shift(c[2], CAST(-1 - c[1] AS INTEGER)) + 1, 2), 2), '(.)', '1$1')
         || lpad(to_base(c[2] % bitwise_left_shift(1, CAST(-1 - c[1] AS INTEGER)), 2), -c[1], '0') END), '') AS bits
  FROM tokens
)
-- 换行和分隔符不能出现在文本里，所以加上 128。
SELECT CASE WHEN k = 0 THEN 't' WHEN k = 1 THEN 'w' WHEN k < 0 THEN CAST(-k AS VARCHAR)
            ELSE chr(33 + k % 90) || chr(33 + k / 90 % 90) || chr(33 + k / 8100) END,
       CASE k WHEN 0 THEN array_join(transform(filter(list, x -> x[3] > 0), x -> array_join(transform(x, v -> to_base(v, 36)), ',')), ';')
              WHEN 1 THEN array_join(transform(list, x -> to_base(x[1], 36)), ',')
              ELSE array_join(transform(transform(regexp_extract_all(bits || '111111', '.{7}'), z -> from_base(z, 2)),
                                        v -> chr(IF(v IN (1, 10, 13), v + 128, v))), '') END,
       CASE WHEN k IN (0, 1) THEN -date_diff('day', DATE '2023-12-31', DATE '${run_date}') WHEN k < 0 THEN -k / 1000000 ELSE k / 500 END
FROM coded;

DELETE FROM ads.water_state WHERE p < 0 AND p > -date_diff('day', DATE '2023-12-31', DATE '${run_date}');

-- 报表从今晚的合计重建。刚写的 Parquet 文件不再读回来抽查。
SET SESSION hive.parquet_optimized_writer_validation_percentage = 0;
DROP TABLE IF EXISTS ads.monthly_water;
CREATE TABLE ads.monthly_water WITH (format = 'PARQUET') AS
SELECT date_add('month', x[1] / 4, DATE '2024-01-01') AS month,
       CAST(ARRAY['居民', '商业', '工业', '特种'][x[1] % 4 + 1] AS VARCHAR) AS category, x[2] AS tonnes, x[3] AS meter_days
FROM ads.water_state
CROSS JOIN UNNEST(transform(regexp_extract_all(b, '[^;]+'), z -> transform(split(z, ','), v -> from_base(v, 36)))) AS t (x)
WHERE name = 't' AND p = -date_diff('day', DATE '2023-12-31', DATE '${run_date}');
