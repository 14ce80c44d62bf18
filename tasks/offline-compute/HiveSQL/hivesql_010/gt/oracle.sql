WITH files AS (
  SELECT string_split(path, '/') AS parts, file_size FROM ods.hdfs_fsimage WHERE permission[1] <> 'd'
), folders AS (
  SELECT parts[3][:-4] AS db_name, parts[4] AS table_name, parts[:-2] AS folder, count(*) AS n,
         count(*) FILTER (file_size < 33554432) AS small, greatest((sum(file_size) + 268435455) // 268435456, 1) AS merged
  FROM files
  WHERE parts[2] = 'warehouse' AND len([p FOR p IN parts[5:] IF p[1] IN ('_', '.')]) = 0
  GROUP BY ALL
)
SELECT db_name, table_name, sum(n)::BIGINT AS file_cnt, sum(small)::BIGINT AS small_cnt,
       sum(greatest(n - merged, 0))::BIGINT AS saved_cnt
FROM folders f
WHERE NOT EXISTS (FROM dim.compaction_exempt e WHERE e.db_name = f.db_name AND e.table_name IN (f.table_name, '*'))
GROUP BY 1, 2 HAVING saved_cnt >= 10
