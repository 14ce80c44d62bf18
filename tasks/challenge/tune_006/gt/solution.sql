-- 每个起始功能一个分区，用过它的人每人一行。一列是一个功能的 30 天，每天一位，所以不必存用户，也不必关联。
SET spark.sql.codegen.wholeStage=true;
SET spark.sql.codegen.factoryMode=FALLBACK;
SET spark.sql.parquet.compression.codec=zstd;
SET parquet.writer.version=v2;
SET `parquet.page.write-checksum.enabled`=false;
SET parquet.page.row.count.limit=1000000;

CREATE TABLE ads.feature_bits USING parquet PARTITIONED BY (feature) AS
WITH masks AS (
  SELECT /*+ BROADCAST(b) */ b.user_id, l.feature_id * 10 + cast(l.d DIV 30 AS INT) AS k,
         bit_or(shiftleft(1, l.d % 30)) AS bits, min(l.d) AS first_day
  FROM (SELECT device_id, feature_id, datediff(dt, '2024-03-01') AS d FROM dwd.feature_log) l
  JOIN dim.device_bind b ON b.device_id = l.device_id
  GROUP BY 1, 2
), people AS (
  SELECT user_id, collect_list(struct(k, bits, first_day)) AS blocks, collect_set(cast(k DIV 10 AS INT)) AS features
  FROM masks GROUP BY 1
), starts AS (
  SELECT user_id, feature, map_from_arrays(blocks.k, blocks.bits) AS all_bits,
         array_min(transform(blocks, b -> IF(b.k DIV 10 = feature, b.first_day, NULL))) AS first_day
  FROM people LATERAL VIEW explode(features) used AS feature
), kept AS (
  -- 初次使用起始功能之前的日子，不会落在任何观察期里。
  SELECT /*+ BROADCAST(u) */ u.channel_name, s.feature, s.first_day,
         transform_values(s.all_bits, (k, bits) ->
           nullif(bits & shiftleft(-1, least(greatest(s.first_day - k % 10 * 30, 0), 30)), 0)) AS m
  FROM starts s JOIN dim.app_user u ON u.user_id = s.user_id
  WHERE u.is_test = 0
), sorted AS (
  SELECT /*+ COALESCE(1) */ * FROM kept
  SORT BY feature, channel_name, m[feature * 10], m[feature * 10 + 1], m[feature * 10 + 2], m[feature * 10 + 3]
)
SELECT channel_name,
  m[10] f1_0, m[11] f1_1, m[12] f1_2, m[13] f1_3,
  m[20] f2_0, m[21] f2_1, m[22] f2_2, m[23] f2_3,
  m[30] f3_0, m[31] f3_1, m[32] f3_2, m[33] f3_3,
  m[40] f4_0, m[41] f4_1, m[42] f4_2, m[43] f4_3,
  m[50] f5_0, m[51] f5_1, m[52] f5_2, m[53] f5_3,
  m[60] f6_0, m[61] f6_1, m[62] f6_2, m[63] f6_3,
  m[70] f7_0, m[71] f7_1, m[72] f7_2, m[73] f7_3,
  m[80] f8_0, m[81] f8_1, m[82] f8_2, m[83] f8_3,
  m[90] f9_0, m[91] f9_1, m[92] f9_2, m[93] f9_3,
  m[100] f10_0, m[101] f10_1, m[102] f10_2, m[103] f10_3,
  m[110] f11_0, m[111] f11_1, m[112] f11_2, m[113] f11_3,
  m[120] f12_0, m[121] f12_1, m[122] f12_2, m[123] f12_3,
  feature
FROM sorted;

-- @workload
-- 条件里只有常量，用不到的列在优化时就被剪掉了。区间都是左闭右开。
SET spark.sql.parquet.filterPushdown=false;
SET hivevar:opens=datediff('${start_dt}', '2024-03-01');
SET hivevar:turns=(datediff('${end_dt}', '2024-03-01') + 1);
SET hivevar:closes=(${turns} + ${follow_days});

INSERT OVERWRITE TABLE ads.feature_retention
SELECT channel_name, count(*), count_if(first_days >= 3), count_if(next_days > 0), sum(next_days)
FROM (
  SELECT /*+ COALESCE(1) */ channel_name,
    IF(${turns} <= 0 OR ${opens} >= 30, 0,
           bit_count(nvl(f${first_feature}_0, 0) & (shiftleft(1, least(${turns} - 0, 30)) - shiftleft(1, greatest(${opens} - 0, 0)))))
      + IF(${turns} <= 30 OR ${opens} >= 60, 0,
           bit_count(nvl(f${first_feature}_1, 0) & (shiftleft(1, least(${turns} - 30, 30)) - shiftleft(1, greatest(${opens} - 30, 0)))))
      + IF(${turns} <= 60 OR ${opens} >= 90, 0,
           bit_count(nvl(f${first_feature}_2, 0) & (shiftleft(1, least(${turns} - 60, 30)) - shiftleft(1, greatest(${opens} - 60, 0)))))
      + IF(${turns} <= 90 OR ${opens} >= 120, 0,
           bit_count(nvl(f${first_feature}_3, 0) & (shiftleft(1, least(${turns} - 90, 30)) - shiftleft(1, greatest(${opens} - 90, 0))))) AS first_days,
    IF(${closes} <= 0 OR ${turns} >= 30, 0,
           bit_count(nvl(f${next_feature}_0, 0) & (shiftleft(1, least(${closes} - 0, 30)) - shiftleft(1, greatest(${turns} - 0, 0)))))
      + IF(${closes} <= 30 OR ${turns} >= 60, 0,
           bit_count(nvl(f${next_feature}_1, 0) & (shiftleft(1, least(${closes} - 30, 30)) - shiftleft(1, greatest(${turns} - 30, 0)))))
      + IF(${closes} <= 60 OR ${turns} >= 90, 0,
           bit_count(nvl(f${next_feature}_2, 0) & (shiftleft(1, least(${closes} - 60, 30)) - shiftleft(1, greatest(${turns} - 60, 0)))))
      + IF(${closes} <= 90 OR ${turns} >= 120, 0,
           bit_count(nvl(f${next_feature}_3, 0) & (shiftleft(1, least(${closes} - 90, 30)) - shiftleft(1, greatest(${turns} - 90, 0))))) AS next_days
  FROM ads.feature_bits WHERE feature = ${first_feature}
) people
WHERE first_days > 0
GROUP BY channel_name;
