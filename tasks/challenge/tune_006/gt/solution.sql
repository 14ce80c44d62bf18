-- 起始时段的末日每 8 天算一块。每个（起始功能，块）一个 Parquet 文件，各有 20 页，一次查询只读一个文件里的两页：
--   A 到 L 页，每个回访功能一页：两个功能都用过的人在这一块前后的使用日，一天一个字符，用来算回访。
--   M 到 T 页，每个末日一页：各种时段长度的起始人数，以及其中至少用过 3 天的人数，都已算好。
-- 一页是一个字符串，以页的字母开头，各渠道之间用 chr(1) 分隔。日期是 2024-03-01 以来的天数。
SET spark.sql.codegen.wholeStage=true;
SET spark.sql.codegen.factoryMode=FALLBACK;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.objectHashAggregate.sortBased.fallbackThreshold=128;
SET spark.sql.parquet.compression.codec=zstd;

CREATE TABLE dwd.channels USING parquet AS
SELECT channel_name, int(row_number() OVER (ORDER BY channel_name)) - 1 AS channel
FROM (SELECT DISTINCT channel_name FROM dim.app_user);

-- 每个人用过每个功能的日子，从早到晚。
CREATE TABLE dwd.user_days USING parquet AS
SELECT user_id, channel, feature, filter(sequence(0, 119), d -> (shiftright(IF(d < 60, early, late), d % 60) & 1) = 1) AS used
FROM (
  SELECT user_id, channel, feature,
         bit_or(IF(d < 60, shiftleft(1L, d), 0L)) AS early, bit_or(IF(d >= 60, shiftleft(1L, d - 60), 0L)) AS late
  FROM (
    SELECT /*+ BROADCAST(b, p, h) */ b.user_id, h.channel, l.feature_id AS feature, datediff(l.dt, '2024-03-01') AS d
    FROM dwd.feature_log l JOIN dim.device_bind b ON b.device_id = l.device_id
    JOIN dim.app_user p ON p.user_id = b.user_id AND p.is_test = 0 JOIN dwd.channels h ON h.channel_name = p.channel_name)
  GROUP BY user_id, channel, feature);

-- 一块的第一个末日是 6 + 8 × block。recency 是到那天为止的最后一次使用：30 为当天，1 为 29 天前，0 为没有。
-- ahead 是其后 37 天里的使用日，记作 7 到 43。如果其中第一次还在这一块里，就另记为 joins，取 0 到 6。
CREATE TABLE dwd.user_blocks USING parquet AS
SELECT user_id, channel, feature, block, recency, IF(ahead[0] < 14, ahead[0] - 7, NULL) AS joins,
       ahead[0] AS first_ahead, element_at(ahead, -1) AS last_ahead,
       array_join(transform(ahead, (v, i) -> IF(i = 0, '', chr(32 + v - ahead[i - 1]))), '') AS gaps
FROM (
  SELECT user_id, channel, feature, block,
         nvl(array_max(filter(used, d -> d <= 6 + 8 * block AND d > 8 * block - 24)) - 8 * block + 24, 0) AS recency,
         transform(filter(used, d -> d > 6 + 8 * block AND d <= 43 + 8 * block), d -> d - 8 * block) AS ahead
  FROM dwd.user_days LATERAL VIEW explode(sequence(0, 13)) t AS block)
WHERE recency > 0 OR size(ahead) > 0;

-- 每页两行，每个文件 40 行。页索引只记首字母。
CREATE TABLE dwd.ix (p STRING) USING parquet OPTIONS (
  'compression' = 'zstd', 'parquet.compression.codec.zstd.level' = '1', 'maxRecordsPerFile' = '40',
  'parquet.enable.dictionary' = 'false', 'parquet.page.row.count.limit' = '2', 'parquet.page.size.row.check.min' = '2',
  'parquet.page.size.row.check.max' = '2', 'parquet.page.write-checksum.enabled' = 'false',
  'parquet.columnindex.truncate.length' = '1', 'parquet.statistics.truncate.length' = '1');

WITH pairs AS (
  -- l 是起始功能，n 是回访功能。
  SELECT l.feature, l.block, n.feature - 1 AS page, l.channel,
         sort_array(collect_list(named_struct(
           'recency', l.recency, 'head', nvl(l.joins, n.first_ahead), 'tail', n.last_ahead,
           'gaps', IF(l.joins IS NULL, n.gaps, concat(chr(32 + n.first_ahead - l.joins), n.gaps))))) AS people
  FROM dwd.user_blocks l JOIN dwd.user_blocks n ON l.user_id = n.user_id AND l.block = n.block AND l.feature <> n.feature
  WHERE (l.recency > 0 OR l.joins IS NOT NULL) AND n.first_ahead IS NOT NULL AND (l.recency > 0 OR n.last_ahead - 7 > l.joins)
  GROUP BY 1, 2, 3, 4
), spells AS (
  -- 末日在 lo 到 hi 之间时，d 是这个人的最后一次（heavy = 0）或倒数第三次（heavy = 1）使用。
  SELECT feature, channel, heavy, d, used[i + 2 * heavy] AS lo, least(nvl(used[i + 2 * heavy + 1], 999) - 1, d + 29, 112) AS hi
  FROM dwd.user_days LATERAL VIEW posexplode(used) v AS i, d LATERAL VIEW explode(array(0, 1)) w AS heavy
), counts AS (
  -- 按时段至少要多长才包含 d 来计数。
  SELECT feature, channel, end_day, heavy * 32 + greatest(end_day - d + 1, 7) AS k, count(*) AS n
  FROM (SELECT * FROM spells WHERE lo <= hi) LATERAL VIEW explode(sequence(lo, hi)) v AS end_day
  WHERE end_day >= 6 GROUP BY 1, 2, 3, 4
), histograms AS (
  SELECT feature, channel, end_day, map_from_entries(collect_list(struct(k, n))) AS m FROM counts GROUP BY 1, 2, 3
), parts AS (
  -- 每人占 44 个位置，一个字符是到下一个使用日的距离加 32。人按 recency 排序，y 表示它加一。
  SELECT feature, block, page, channel,
         array_join(transform(people, (v, i) -> concat(
           repeat('y', v.recency - IF(i = 0, 0, people[i - 1].recency)),
           chr(76 + v.head - IF(i = 0, 43, people[i - 1].tail)), v.gaps)), '') AS body
  FROM pairs
  UNION ALL
  -- 渠道名和两串人数，用 chr(2) 分隔。一个数是每满一百一个 ~，再跟一个字符：余数加 3。
  SELECT /*+ BROADCAST(h) */ feature, int((end_day - 6) DIV 8), 12 + (end_day - 6) % 8, histograms.channel,
         concat_ws(chr(2), channel_name, transform(array(0, 32), t -> array_join(transform(sequence(t + 7, t + 30),
           k -> concat(repeat('~', int(nvl(m[k], 0) DIV 100)), chr(3 + nvl(m[k], 0) % 100))), '')))
  FROM histograms JOIN dwd.channels h ON h.channel = histograms.channel
), pages AS (
  SELECT ((feature - 1) * 14 + block) * 20 + page AS id, map_from_entries(collect_list(struct(channel, body))) AS m
  FROM parts GROUP BY 1
)
INSERT OVERWRITE TABLE dwd.ix
-- 每页另有一行只含字母。否则各页的最小值加最大值太长，Parquet 就不写页索引。
SELECT concat(chr(65 + (z.id DIV 2) % 20),
              IF(m IS NULL OR z.id % 2 = 0, '', array_join(transform(sequence(0, array_max(map_keys(m))), c -> nvl(m[c], '')), chr(1))))
FROM range(6720) z LEFT JOIN pages ON pages.id = z.id DIV 2 ORDER BY z.id;

DROP TABLE dwd.user_days;
DROP TABLE dwd.user_blocks;
DROP TABLE dwd.channels;

-- 这些页比存储预算大，所以把输入排好序再压缩，腾出空间。
INSERT OVERWRITE TABLE dwd.feature_log SELECT * FROM dwd.feature_log ORDER BY device_id, feature_id, dt;
CREATE TABLE dim.sorted_binds USING parquet
OPTIONS ('compression' = 'zstd', 'parquet.writer.version' = 'v2', 'parquet.enable.dictionary' = 'false')
AS SELECT * FROM dim.device_bind ORDER BY device_id;
DROP TABLE dim.device_bind;
ALTER TABLE dim.sorted_binds RENAME TO dim.device_bind;
CREATE TABLE dim.sorted_users USING parquet
OPTIONS ('compression' = 'zstd', 'parquet.writer.version' = 'v2', 'parquet.enable.dictionary#user_id' = 'false')
AS SELECT * FROM dim.app_user ORDER BY user_id;
DROP TABLE dim.app_user;
ALTER TABLE dim.sorted_users RENAME TO dim.app_user;

-- @workload
-- 末日距 2024-03-07 的天数除以 8，商是块，余数是它在块里的位置。两页在同一个任务里解开，没有 shuffle。
SET spark.sql.parquet.enableVectorizedReader=true;
SET spark.sql.codegen.wholeStage=false;

INSERT OVERWRITE TABLE ads.feature_retention
SELECT inline(filter(transform(split(substr(count_page, 2), '\\x01'), (v, c) ->
  aggregate(
    split(IF(pair_page < 'M', nvl(split(substr(pair_page, 2), '\\x01')[c], ''), ''), ''),
    -- a 依次是：位置，recency，上一个在块内进入起始人群的人，上一个回访的人，回访人数，回访人天数。q 是新的位置。
    array(-1, 0, -1, -1, 0, 0),
    (a, h) -> CASE WHEN h = '' THEN a WHEN h = 'y' THEN array(a[0], a[1] + 1, a[2], a[3], a[4], a[5])
      ELSE transform(array(a[0] + ascii(h) - 32), q -> CASE
        WHEN q % 44 < (datediff('${end_dt}', '2024-03-07') % 8) THEN array(q, a[1], int(q DIV 44), a[3], a[4], a[5])
        WHEN q % 44 - 6 - datediff('${end_dt}', '2024-03-07') % 8 BETWEEN 1 AND ${follow_days}
          AND (a[2] = q DIV 44 OR a[1] >= 30 + datediff('${end_dt}', '2024-03-07') % 8 - datediff('${end_dt}', '${start_dt}'))
          THEN array(q, a[1], a[2], int(q DIV 44), a[4] + IF(a[3] = q DIV 44, 0, 1), a[5] + 1)
        ELSE array(q, a[1], a[2], a[3], a[4], a[5]) END)[0] END,
    -- 两串人数各自从 7 天加到时段的长度。
    a -> transform(
      array(transform(array(1, 2), t -> aggregate(
        split(regexp_extract(split(v, '\\x02')[t], concat('^(~*[^~]){', datediff('${end_dt}', '${start_dt}') - 5, '}'), 0), ''),
        0L, (n, h) -> n + IF(h = '~', 100, ascii(h) - 3)))),
      w -> named_struct('channel_name', split(v, '\\x02')[0], 'cohort_users', w[0], 'heavy_users', w[1],
                        'retained_users', bigint(a[4]), 'retained_days', bigint(a[5])))[0])),
  o -> o.cohort_users > 0))
FROM (
  SELECT max(p) AS count_page, min(p) AS pair_page
  FROM (
    SELECT /*+ COALESCE(1) */ p FROM dwd.ix
    WHERE _metadata.file_name LIKE
        concat('%-c', lpad((${first_feature} - 1) * 14 + datediff('${end_dt}', '2024-03-07') DIV 8, 3, '0'), '.%')
      AND (p > chr(64 + ${next_feature}) AND p < chr(65 + ${next_feature})
        OR p > chr(77 + datediff('${end_dt}', '2024-03-07') % 8) AND p < chr(78 + datediff('${end_dt}', '2024-03-07') % 8))));
