-- The metastore's sizes are stale for some tables, so they are taken from the files.
CREATE TEMPORARY TABLE sized_partition AS
WITH folder_size AS (
  -- A file counts towards every folder above it.
  SELECT substring_index(path, '/', depth) AS folder, sum(file_size) AS bytes
  FROM ods.fsimage_file
  LATERAL VIEW posexplode(split(path, '/')) levels AS depth, name
  WHERE depth >= 2
  GROUP BY substring_index(path, '/', depth)
)
SELECT p.table_id, p.part_name, nvl(f.bytes, 0) AS total_size
FROM ods.meta_partition p
JOIN ods.meta_table t ON t.table_id = p.table_id
LEFT JOIN folder_size f ON f.folder = concat('/warehouse/', t.db_name, '.db/', t.table_name, '/', p.part_name);

-- A view reads the names that follow FROM in its text, and a table reads itself.
CREATE TEMPORARY TABLE down_1 AS
SELECT r.table_id, b.table_id AS base_id, b.table_type = 'VIRTUAL_VIEW' AS base_is_view
FROM (
  SELECT table_id, nvl(substring_index(clause, ' ', 1), concat(db_name, '.', table_name)) AS source
  FROM ods.meta_table
  LATERAL VIEW OUTER posexplode(split(params['view.text'], 'FROM ')) c AS pos, clause
  WHERE nvl(pos, 1) > 0
) r
JOIN ods.meta_table b ON concat(b.db_name, '.', b.table_name) = r.source;

-- A read of a view reads everything beneath it. Each join doubles the depth, and the job fails if eight is too little.
CREATE TEMPORARY TABLE beneath AS
WITH down_2 AS (
  SELECT a.table_id, b.base_id, b.base_is_view FROM down_1 a JOIN down_1 b ON b.table_id = a.base_id
), down_4 AS (
  SELECT a.table_id, b.base_id, b.base_is_view FROM down_2 a JOIN down_2 b ON b.table_id = a.base_id
), down_8 AS (
  SELECT a.table_id, b.base_id, b.base_is_view FROM down_4 a JOIN down_4 b ON b.table_id = a.base_id
)
SELECT * FROM down_8;

SELECT assert_true(count(*) = 0) FROM beneath WHERE base_is_view;

WITH policy AS (
  SELECT t.table_id,
         coalesce(cast(t.params['lifecycle.ttl_days'] AS INT), d.ttl_days, g.ttl_days) AS ttl_days,
         coalesce(cast(t.params['lifecycle.min_days'] AS INT), d.min_days, g.min_days) AS min_days,
         coalesce(t.params['lifecycle.keep_month_end'] = 'true', d.keep_month_end, g.keep_month_end) AS monthly
  FROM ods.meta_table t
  LEFT JOIN dim.db_lifecycle d ON d.db_name = t.db_name
  JOIN dim.db_lifecycle g ON g.db_name = '*'
), dated AS (
  SELECT table_id, part_name, total_size,
         if(value RLIKE '^([0-9]{8}|[0-9]{4}-[0-9]{2}-[0-9]{2})$',
            regexp_replace(value, '^([0-9]{4})([0-9]{2})([0-9]{2})$', '$1-$2-$3'), NULL) AS data_date
  FROM (SELECT *, regexp_extract(part_name, '(^|/)d[ts]=([^/]*)', 2) AS value FROM sized_partition) p
), filled AS (
  SELECT table_id, data_date,
         row_number() OVER (PARTITION BY table_id ORDER BY data_date DESC) AS recency,
         data_date = max(data_date) OVER (PARTITION BY table_id, substr(data_date, 1, 7)) AS ends_month
  FROM dated
  WHERE data_date IS NOT NULL AND total_size > 0
  GROUP BY table_id, data_date
), span AS (
  SELECT table_id, 'hold' AS kind, from_date AS low, nvl(to_date, '9999') AS high
  FROM dim.legal_hold
  WHERE nvl(released_on, '9999') > '${bizdate}'
  UNION ALL
  SELECT b.base_id, 'read', nvl(read_from, '0000'), nvl(read_to, '9999')
  FROM dwd.table_read_log r
  JOIN beneath b ON b.table_id = r.table_id
  WHERE datediff('${bizdate}', query_date) BETWEEN 0 AND 29
    AND account NOT RLIKE '^svc_scan_'
    AND coalesce(read_from, read_to) IS NOT NULL
), protected AS (
  SELECT p.table_id, p.part_name, p.data_date, max(s.kind = 'hold') AS is_held, max(s.kind = 'read') AS is_read
  FROM dated p
  LEFT JOIN span s ON s.table_id = p.table_id AND p.data_date BETWEEN s.low AND s.high
  GROUP BY p.table_id, p.part_name, p.data_date
)
INSERT OVERWRITE TABLE dws.partition_lifecycle
SELECT p.table_id, p.part_name, p.data_date,
       CASE WHEN p.data_date IS NULL THEN '无法识别'
            WHEN c.ttl_days = -1 OR datediff('${bizdate}', p.data_date) <= c.ttl_days THEN '未到期'
            WHEN p.is_held THEN '合规冻结'
            WHEN f.recency <= c.min_days THEN '保底'
            WHEN c.monthly AND f.ends_month THEN '月末快照'
            WHEN p.is_read THEN '近期访问'
            ELSE '可删除' END
FROM protected p
JOIN policy c ON c.table_id = p.table_id
LEFT JOIN filled f ON f.table_id = p.table_id AND f.data_date = p.data_date;

INSERT OVERWRITE TABLE ads.owner_reclaim
SELECT t.owner, count(DISTINCT d.table_id), count(d.part_name),
       nvl(sum(p.total_size * if(t.table_type = 'EXTERNAL_TABLE', 0, nvl(cast(t.params['dfs.replication'] AS INT), 3))), 0)
FROM ods.meta_table t
LEFT JOIN dws.partition_lifecycle d ON d.table_id = t.table_id AND d.decision = '可删除'
LEFT JOIN sized_partition p ON p.table_id = d.table_id AND p.part_name = d.part_name
GROUP BY t.owner;
