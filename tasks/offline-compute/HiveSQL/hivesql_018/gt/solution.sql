-- The metastore's sizes are stale for some tables, so they are taken from the files.
CREATE TEMPORARY VIEW sized_partition AS
SELECT p.table_id, p.part_name, nvl(f.bytes, 0) AS total_size
FROM ods.meta_partition p
JOIN ods.meta_table t ON t.table_id = p.table_id
LEFT JOIN (
  -- A file counts towards every folder above it.
  SELECT substring_index(path, '/', depth) AS folder, sum(file_size) AS bytes
  FROM ods.fsimage_file
  LATERAL VIEW explode(sequence(2, size(split(path, '/')) - 1)) levels AS depth
  GROUP BY 1
) f ON f.folder = concat('/warehouse/', t.db_name, '.db/', t.table_name, '/', p.part_name);

WITH named AS (
  SELECT table_id, concat(db_name, '.', table_name) AS name,
         regexp_extract_all(nvl(params['view.text'], ''), 'FROM ([^ ]+)', 1) AS sources
  FROM ods.meta_table
), graph AS (
  SELECT map_from_entries(collect_list(struct(name, sources))) AS sources_of, count_if(size(sources) > 0) AS views
  FROM named
), reach AS (
  -- A read of a view reads everything beneath it. No path is longer than the number of views.
  SELECT table_id,
         aggregate(sequence(0L, views), array(name),
                   (seen, hop) -> array_union(seen, flatten(transform(seen, s -> sources_of[s])))) AS names
  FROM named CROSS JOIN graph
), beneath AS (
  SELECT r.table_id, b.table_id AS base_id
  FROM (SELECT table_id, explode(names) AS name FROM reach) r
  JOIN named b ON b.name = r.name
), policy AS (
  SELECT t.table_id,
         coalesce(cast(t.params['lifecycle.ttl_days'] AS INT), d.ttl_days, g.ttl_days) AS ttl_days,
         coalesce(cast(t.params['lifecycle.min_days'] AS INT), d.min_days, g.min_days) AS min_days,
         coalesce(cast(t.params['lifecycle.keep_month_end'] AS BOOLEAN), d.keep_month_end, g.keep_month_end) AS monthly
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
), protection AS (
  SELECT table_id, collect_list(struct(kind, low, high)) AS spans
  FROM (
    SELECT table_id, 'hold' AS kind, from_date AS low, nvl(to_date, '9999') AS high
    FROM dim.legal_hold
    WHERE nvl(released_on, '9999') > '${bizdate}'
    UNION ALL
    SELECT base_id, 'read', nvl(read_from, '0000'), nvl(read_to, '9999')
    FROM dwd.table_read_log
    JOIN beneath USING (table_id)
    WHERE datediff('${bizdate}', query_date) BETWEEN 0 AND 29
      AND account NOT RLIKE '^svc_scan_'
      AND coalesce(read_from, read_to) IS NOT NULL
  ) s
  GROUP BY table_id
)
INSERT OVERWRITE TABLE dws.partition_lifecycle
SELECT p.table_id, p.part_name, p.data_date,
       CASE WHEN p.data_date IS NULL THEN '无法识别'
            WHEN c.ttl_days = -1 OR datediff('${bizdate}', p.data_date) <= c.ttl_days THEN '未到期'
            WHEN exists(x.spans, s -> s.kind = 'hold' AND p.data_date BETWEEN s.low AND s.high) THEN '合规冻结'
            WHEN f.recency <= c.min_days THEN '保底'
            WHEN c.monthly AND f.ends_month THEN '月末快照'
            WHEN exists(x.spans, s -> s.kind = 'read' AND p.data_date BETWEEN s.low AND s.high) THEN '近期访问'
            ELSE '可删除' END
FROM dated p
JOIN policy c ON c.table_id = p.table_id
LEFT JOIN filled f ON f.table_id = p.table_id AND f.data_date = p.data_date
LEFT JOIN protection x ON x.table_id = p.table_id;

INSERT OVERWRITE TABLE ads.owner_reclaim
SELECT t.owner, count(DISTINCT d.table_id), count(d.part_name),
       nvl(sum(p.total_size * if(t.table_type = 'EXTERNAL_TABLE', 0, nvl(cast(t.params['dfs.replication'] AS INT), 3))), 0)
FROM ods.meta_table t
LEFT JOIN dws.partition_lifecycle d ON d.table_id = t.table_id AND d.decision = '可删除'
LEFT JOIN sized_partition p ON p.table_id = d.table_id AND p.part_name = d.part_name
GROUP BY t.owner;
