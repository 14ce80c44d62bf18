WITH folder AS (
  SELECT regexp_extract(path, '^/warehouse/([^/]+)[.]db/', 1) AS db_name,
         split(path, '/')[3] AS table_name,
         count(*) AS file_cnt,
         sum(if(file_size < 32 * 1024 * 1024, 1, 0)) AS small_cnt,
         greatest(ceil(sum(file_size) / (256 * 1024 * 1024)), 1) AS merged_cnt
  FROM ods.hdfs_fsimage
  WHERE permission NOT LIKE 'd%'
    AND path RLIKE '^/warehouse/[^/]+[.]db/[^/]+/'
    AND path NOT RLIKE '[.]db/.*/[._]'
  GROUP BY regexp_extract(path, '^/warehouse/([^/]+)[.]db/', 1), split(path, '/')[3], regexp_replace(path, '/[^/]*$', '')
)
INSERT OVERWRITE TABLE ads.small_file_candidate
SELECT f.db_name, f.table_name, sum(file_cnt), sum(small_cnt), sum(file_cnt - least(merged_cnt, file_cnt)) AS saved_cnt
FROM folder f
LEFT JOIN dim.compaction_exempt e ON e.db_name = f.db_name AND e.table_name IN (f.table_name, '*')
WHERE e.db_name IS NULL
GROUP BY f.db_name, f.table_name
HAVING saved_cnt >= 10;
