-- ads.water_state 的每个分区 k 是一行文本：
--   k > 0  半个抄表册（序号为奇数或偶数的表）。只存还可能变动的抄表，以及它们之前的最后一次有效抄表，按位压缩。
--   k = 0  各月的合计。
--   k < 0  没有内容，-k 是已处理到的日期，从分区名就能读到。
-- 三者由同一条 INSERT 写入，所以作业停在哪里都不会重复累加。动态过滤让每晚只读新落地的分区和有变动的册。
--
-- 日期是 2023-12-31 以来的天数。一次抄表的标记 mark = 日期 × 8 + revision × 2 + 是否有效，位置 = mark × 502 + 表的序号。
-- 同一册的表大多同一天抄，位置是连续的，所以只存每一段的间隔和长度。有效的抄表另存读数：每块表的第一个，和其后的差。
-- 这三串数都用变长编码：加上 2 的 n 次方后去掉最高位，高位每位前加 1，再写一个 0 和低 n 位。n 依次是 0、8、4。
-- 位串以前两串的长度（20 位和 14 位）开头，每 6 位存成一个字符。
SET SESSION enable_dynamic_filtering = true;
SET SESSION enable_large_dynamic_filters = true;
SET SESSION hive.dynamic_filtering_wait_timeout = '5m';
SET SESSION join_reordering_strategy = 'NONE';
SET SESSION hive.insert_existing_partitions_behavior = 'OVERWRITE';
SET SESSION hive.compression_codec = 'ZSTD';
-- 一个写入器至多写 100 个分区，而第一晚要写的更多，所以按分区分给 16 个写入器。
SET SESSION use_preferred_write_partitioning = true;
SET SESSION task_scale_writers_enabled = false;
SET SESSION scale_writers = false;
SET SESSION task_min_writer_count = 16;
SET SESSION task_max_writer_count = 16;

CREATE TABLE IF NOT EXISTS ads.water_state (b VARCHAR, k BIGINT) WITH (format = 'TEXTFILE', partitioned_by = ARRAY['k']);

-- 每个 WITH 子句只引用一次，因为每引用一次就要重读一遍。
INSERT INTO ads.water_state
WITH unread AS (
  SELECT date_add('day', n, DATE '2023-12-31') AS night
  FROM (SELECT coalesce(-min(k), 0) AS done FROM ads."water_state$partitions" WHERE k < 0)
  CROSS JOIN UNNEST(sequence(date_diff('day', DATE '2023-12-31', DATE '${run_date}') - 3,
                             date_diff('day', DATE '2023-12-31', DATE '${run_date}'))) AS t (n)
  WHERE n > done
), arrived AS (
  -- 一条记录是 [序号, 标记, 读数, 用水性质]。添上的一行让 0 号分区每次都被读到。
  SELECT CAST(meter_id / 1000 * 2 + meter_id % 1000 % 2 AS BIGINT) AS k,
         array_agg(ARRAY[meter_id % 1000 / 2,
                         date_diff('day', DATE '2023-12-31', read_on) * 8 + revision * 2 + IF(status = '正常', 1, 0),
                         dial,
                         array_position(ARRAY['居民', '商业', '工业', '特种'], category) - 1]) AS news
  FROM ods.readings r JOIN unread ON r.landed_on = unread.night GROUP BY 1
  UNION ALL SELECT 0, ARRAY[ARRAY[BIGINT '0', 0, 0, NULL]]
), joined AS (
  SELECT a.k, news, IF(a.k = 0, coalesce(b, '')) AS totals,
         IF(a.k > 0, array_join(transform(regexp_extract_all(b, '.'),
                                          z -> lpad(to_base(codepoint(CAST(z AS VARCHAR(1))) - 16, 2), 6, '0')), '')) AS bits
  FROM ads.water_state s RIGHT JOIN arrived a ON s.k = a.k
), cut AS (
  SELECT *, from_base(substr(bits, 1, 20), 2) AS runs_length, from_base(substr(bits, 21, 14), 2) AS firsts_length FROM joined
), parsed AS (
  SELECT k, news, totals,
    transform(regexp_extract_all(substr(bits, 35, runs_length), '(?:1[01])*0'),
      z -> from_base('1' || regexp_replace(substr(z, 1, length(z) - 1), '1(.)', '$1'), 2) - 1) AS runs,
    transform(regexp_extract_all(substr(bits, 35 + runs_length, firsts_length), '(?:1[01])*0[01]{8}'),
      z -> from_base('1' || regexp_replace(substr(z, 1, length(z) - 9), '1(.)', '$1') || substr(z, length(z) - 7), 2) - 256) AS firsts,
    transform(regexp_extract_all(substr(bits, 35 + runs_length + firsts_length), '(?:1[01])*0[01]{4}'),
      z -> from_base('1' || regexp_replace(substr(z, 1, length(z) - 5), '1(.)', '$1') || substr(z, length(z) - 3), 2) - 16) AS steps
  FROM cut
), records AS (
  -- 新到的记录，加上从各段展开的旧记录。held 是旧的有效抄表，它们的读数在下面两步补上。
  SELECT k, totals, firsts, steps, x[1] AS meter, x[2] AS mark, x[3] AS dial, x[4] AS kind, x[3] IS NULL AND x[2] % 2 = 1 AS held
  FROM parsed CROSS JOIN UNNEST(concat(news, IF(runs IS NULL, ARRAY[], transform(
    reduce(sequence(1, cardinality(runs), 2), ARRAY[BIGINT '0'],
           (s, i) -> s || sequence(element_at(s, -1) + runs[i] + 2, element_at(s, -1) + runs[i] + 2 + runs[i + 1]),
           s -> slice(s, 2, cardinality(s))),
    p -> ARRAY[p % 502, p / 502, NULL, NULL])))) AS t (x)
), ranked AS (
  SELECT *, row_number() OVER (PARTITION BY k, held ORDER BY meter, mark) AS nth_reading,
         dense_rank() OVER (PARTITION BY k, held ORDER BY meter) AS nth_meter,
         row_number() OVER (PARTITION BY k, held, meter ORDER BY mark) AS nth_of_meter
  FROM records
), dials AS (
  SELECT k, totals, meter, mark, kind, held,
         IF(held, sum(IF(held, IF(nth_of_meter = 1, firsts[nth_meter], steps[nth_reading - nth_meter])))
                    OVER (PARTITION BY k, held, meter ORDER BY mark),
            coalesce(dial, 0)) AS dial
  FROM ranked
), days AS (
  -- 一块表一天一行，取最大的 revision。
  SELECT k, meter, max(totals) AS totals, max(kind) AS kind, max(mark) AS mark, max_by(dial, mark) AS dial,
         max(IF(held, dial)) AS old_dial
  FROM dials GROUP BY k, meter, mark / 8
), meters AS (
  SELECT k, meter, max(totals) AS totals, max(kind) AS kind,
         array_sort(array_agg(ARRAY[mark, dial, coalesce(old_dial, -1)])) AS history
  FROM days GROUP BY k, meter
), compared AS (
  -- old 和 new 是今晚之前和之后的有效抄表 [日期, 读数]。早于 open_from 的抄表不会再变。
  SELECT *, transform(filter(history, x -> x[3] >= 0), x -> ARRAY[x[1] / 8, x[3]]) AS old,
         transform(filter(history, x -> x[1] % 2 = 1), x -> ARRAY[x[1] / 8, x[2]]) AS new,
         date_diff('day', DATE '2023-12-31', DATE '${run_date}') - 44 AS open_from
  FROM meters
), kept AS (
  -- 一个区间是 [d0, r0, d1, r1, 符号]。有新记录的表撤回旧的区间，计入新的区间。
  SELECT *,
    transform(slice(reverse(filter(new, x -> x[1] < open_from)), 1, 1), x -> ARRAY[x[1] * 8 + 1, x[2]])
      || filter(history, x -> x[1] / 8 >= open_from) AS keep,
    IF(kind IS NULL, ARRAY[],
       transform(filter(ngrams(old, 2), x -> cardinality(x) = 2), x -> x[1] || x[2] || BIGINT '-1')
       || transform(filter(ngrams(new, 2), x -> cardinality(x) = 2), x -> x[1] || x[2] || BIGINT '1')) AS spans
  FROM compared
), items AS (
  -- 要写的内容。k > 0 时是留下的抄表：id = 序号 × 1048576 + 标记，tonnes 是读数。k = 0 时 id = 月份 × 4 + 用水性质。
  -- p 是区间落在一个月里的部分：[月份, 起点距 d0 的天数, 终点距 d0 的天数]。
  SELECT y[1] AS k, y[2] AS id, sum(y[3]) AS tonnes, sum(y[4]) AS meter_days
  FROM kept CROSS JOIN UNNEST(IF(k = 0,
    transform(transform(regexp_extract_all(totals, '[^;]+'), z -> transform(split(z, ','), v -> CAST(v AS BIGINT))), x -> BIGINT '0' || x)
      || ARRAY[ARRAY[BIGINT '0', 0, 0, 0], ARRAY[-date_diff('day', DATE '2023-12-31', DATE '${run_date}'), 0, 0, 0]],
    transform(IF(cardinality(keep) = 0, slice(history, -1, 1), keep), x -> ARRAY[k, meter * 1048576 + x[1], x[2], 0])
      || flatten(transform(spans, x -> transform(
        transform(
          sequence(date_diff('month', DATE '2024-01-01', date_add('day', x[1], DATE '2023-12-31')),
                   date_diff('month', DATE '2024-01-01', date_add('day', x[3] - 1, DATE '2023-12-31'))),
          m -> ARRAY[m, greatest(x[1], date_diff('day', DATE '2023-12-31', date_add('month', m, DATE '2024-01-01'))) - x[1],
                     least(x[3], date_diff('day', DATE '2023-12-31', date_add('month', m + 1, DATE '2024-01-01'))) - x[1]]),
        p -> ARRAY[0, p[1] * 4 + kind,
                   x[5] * ((x[4] - x[2]) * p[3] / (x[3] - x[1]) - (x[4] - x[2]) * p[2] / (x[3] - x[1])),
                   x[5] * (p[3] - p[2])]))))) AS t (y)
  GROUP BY 1, 2
), placed AS (
  SELECT *, id % 1048576 * 502 + id / 1048576 AS place,
         lag(id % 1048576 * 502 + id / 1048576, 1, 0) OVER (PARTITION BY k ORDER BY id % 1048576 * 502 + id / 1048576) AS place_before,
         lead(id % 1048576 * 502 + id / 1048576, 1, 0) OVER (PARTITION BY k ORDER BY id % 1048576 * 502 + id / 1048576) AS place_after,
         tonnes - lag(tonnes) OVER (PARTITION BY k, id / 1048576, id % 2 ORDER BY id) AS step
  FROM items
), lists AS (
  SELECT k, array_join(array_sort(array_agg(format('%d,%d,%d', id, tonnes, meter_days)) FILTER (WHERE meter_days > 0)), ';') AS totals,
         array_sort(array_agg(ARRAY[place, place - place_before - 2]) FILTER (WHERE place <> place_before + 1)) AS starts,
         array_sort(array_agg(place) FILTER (WHERE place_after <> place + 1)) AS ends,
         transform(array_sort(array_agg(ARRAY[id, tonnes]) FILTER (WHERE id % 2 = 1 AND step IS NULL)), x -> x[2]) AS firsts,
         transform(array_sort(array_agg(ARRAY[id, step]) FILTER (WHERE id % 2 = 1 AND step IS NOT NULL)), x -> x[2]) AS steps
  FROM placed GROUP BY k
), coded AS (
  SELECT k, totals,
    IF(k > 0, array_join(transform(transform(flatten(zip_with(starts, ends, (s, e) -> ARRAY[s[2], e - s[1]])), v -> to_base(v + 1, 2)),
      z -> regexp_replace(substr(z, 2, length(z) - 1), '(.)', '1$1') || '0'), '')) AS run_bits,
    IF(k > 0, coalesce(array_join(transform(transform(firsts, v -> to_base(v + 256, 2)),
      z -> regexp_replace(substr(z, 2, length(z) - 9), '(.)', '1$1') || '0' || substr(z, length(z) - 7)), ''), '')) AS first_bits,
    IF(k > 0, coalesce(array_join(transform(transform(steps, v -> to_base(v + 16, 2)),
      z -> regexp_replace(substr(z, 2, length(z) - 5), '(.)', '1$1') || '0' || substr(z, length(z) - 3)), ''), '')) AS step_bits
  FROM lists
)
SELECT IF(k <= 0, coalesce(totals, ''), array_join(transform(regexp_extract_all(
         lpad(to_base(length(run_bits), 2), 20, '0') || lpad(to_base(length(first_bits), 2), 14, '0')
           || run_bits || first_bits || step_bits || '11111', '.{6}'),
         z -> chr(16 + from_base(z, 2))), '')), k
FROM coded;

DELETE FROM ads.water_state WHERE k < 0 AND k > -date_diff('day', DATE '2023-12-31', DATE '${run_date}');

-- 报表从 0 号分区重建。刚写的 Parquet 文件不再读回来抽查。
SET SESSION hive.parquet_optimized_writer_validation_percentage = 0;
DROP TABLE IF EXISTS ads.monthly_water;
CREATE TABLE ads.monthly_water WITH (format = 'PARQUET') AS
SELECT date_add('month', x[1] / 4, DATE '2024-01-01') AS month,
       CAST(ARRAY['居民', '商业', '工业', '特种'][x[1] % 4 + 1] AS VARCHAR) AS category, x[2] AS tonnes, x[3] AS meter_days
FROM ads.water_state
CROSS JOIN UNNEST(transform(regexp_extract_all(b, '[^;]+'), z -> transform(split(z, ','), v -> CAST(v AS BIGINT)))) AS t (x)
WHERE k = 0;
