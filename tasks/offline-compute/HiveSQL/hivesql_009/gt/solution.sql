CREATE TEMPORARY TABLE edge AS
WITH run AS (
  SELECT finished_at, lower(lineage) AS doc, row_number() OVER (PARTITION BY job_name ORDER BY run_id DESC) AS nth
  FROM ods.job_run_lineage
  WHERE state = 'success'
), written AS (
  -- In both formats a column's name is followed by the array of its sources, which holds no other array.
  SELECT finished_at, concat(tbl, '.', regexp_extract(entry, '"([^"]+)"(,"sources")?:\\[', 1)) AS target,
         substring_index(entry, '[', -1) AS sources
  FROM run
  LATERAL VIEW json_tuple(doc, 'table', 'outputs', 'fields') j AS tbl, by_output, by_field
  LATERAL VIEW explode(split(nvl(by_output, by_field), '\\]')) e AS entry
  WHERE nth = 1
)
SELECT finished_at, target, nvl(full_name, concat(dataset, '.', field)) AS source,
       nvl(transform_name, function_name) AS transform_name
FROM written
LATERAL VIEW explode(split(sources, '(?<=[}]),')) e AS item
LATERAL VIEW json_tuple(item, 'column', 'usage', 'transform', 'dataset', 'field', 'role', 'function') j
  AS full_name, usage, transform_name, dataset, field, role_name, function_name
WHERE nvl(usage, role_name) = 'value';

-- Each round applies the next change to a reported name. The job fails if the last round still finds one.
CREATE TEMPORARY TABLE present_name AS
WITH change AS (
  SELECT audit_id, executed_at, w[2] AS tbl, if(w[3] = 'RENAME', NULL, w[5]) AS col,
         if(w[3] = 'RENAME', w[5], NULL) AS new_tbl,
         CASE w[3] WHEN 'CHANGE' THEN w[6] WHEN 'DROP' THEN '(dropped)' END AS new_col
  FROM (SELECT audit_id, executed_at, split(statement, ' ') AS w FROM ods.metastore_audit) a
  WHERE w[3] IN ('RENAME', 'CHANGE', 'DROP')
), name_0 AS (
  SELECT finished_at, reported,
         named_struct('tbl', substring_index(reported, '.', 2), 'col', substring_index(reported, '.', -1)) AS name
  FROM edge
  LATERAL VIEW explode(array(target, source)) e AS reported
), name_1 AS (
  SELECT n.finished_at, n.reported,
         min(named_struct('id', c.audit_id, 'tbl', nvl(c.new_tbl, n.name.tbl), 'col', nvl(c.new_col, n.name.col))) AS name
  FROM name_0 n
  LEFT JOIN change c ON c.tbl = n.name.tbl AND nvl(c.col, n.name.col) = n.name.col AND c.executed_at > n.finished_at
  GROUP BY n.finished_at, n.reported
), name_2 AS (
  SELECT n.finished_at, n.reported,
         min(named_struct('id', c.audit_id, 'tbl', nvl(c.new_tbl, n.name.tbl), 'col', nvl(c.new_col, n.name.col))) AS name
  FROM name_1 n
  LEFT JOIN change c ON c.tbl = n.name.tbl AND nvl(c.col, n.name.col) = n.name.col AND c.audit_id > n.name.id
  GROUP BY n.finished_at, n.reported
), name_3 AS (
  SELECT n.finished_at, n.reported,
         min(named_struct('id', c.audit_id, 'tbl', nvl(c.new_tbl, n.name.tbl), 'col', nvl(c.new_col, n.name.col))) AS name
  FROM name_2 n
  LEFT JOIN change c ON c.tbl = n.name.tbl AND nvl(c.col, n.name.col) = n.name.col AND c.audit_id > n.name.id
  GROUP BY n.finished_at, n.reported
), name_4 AS (
  SELECT n.finished_at, n.reported,
         min(named_struct('id', c.audit_id, 'tbl', nvl(c.new_tbl, n.name.tbl), 'col', nvl(c.new_col, n.name.col))) AS name
  FROM name_3 n
  LEFT JOIN change c ON c.tbl = n.name.tbl AND nvl(c.col, n.name.col) = n.name.col AND c.audit_id > n.name.id
  GROUP BY n.finished_at, n.reported
)
SELECT n.finished_at, n.reported, concat(n.name.tbl, '.', n.name.col) AS name, n.name.id AS last_change FROM name_4 n;

SELECT assert_true(count(last_change) = 0) FROM present_name;

-- A column is fed by its own label, which has no source, and by its sources. Levels are negated from here on.
CREATE TEMPORARY TABLE feed AS
WITH label AS (
  SELECT *, row_number() OVER (PARTITION BY table_name, column_name ORDER BY labelled_at DESC) AS nth
  FROM dim.steward_label
  WHERE review_state = 'approved'
), node AS (
  SELECT concat(c.table_name, '.', c.column_name) AS name, l.kind, l.level
  FROM dim.column_catalog c
  LEFT JOIN label l ON l.table_name = c.table_name AND l.column_name = c.column_name AND l.nth = 1
)
SELECT name AS target, cast(NULL AS STRING) AS source, -nvl(level, 0) AS shift FROM node
UNION ALL
SELECT n.name AS target, s.name AS source, nvl(x.reduction, 0) AS shift
FROM edge e
JOIN present_name s ON s.finished_at = e.finished_at AND s.reported = e.source
JOIN present_name t ON t.finished_at = e.finished_at AND t.reported = e.target
JOIN node n ON n.name = t.name AND nvl(n.kind, '') <> 'pin'
LEFT JOIN dim.`transform` x ON x.transform_name = e.transform_name;

-- Each round settles one more layer. The least candidate wins: the highest level, then the column's own label,
-- then the first origin.
WITH to_ods AS (
  SELECT target, named_struct('negated', shift, 'origin', target) AS won FROM feed WHERE source IS NULL
), to_dwd AS (
  SELECT f.target, min(named_struct('negated', f.shift + nvl(s.won.negated, 0), 'inherited', f.source IS NOT NULL,
                                    'origin', nvl(s.won.origin, f.target))) AS won
  FROM feed f LEFT JOIN to_ods s ON s.target = f.source
  GROUP BY f.target
), to_dws AS (
  SELECT f.target, min(named_struct('negated', f.shift + nvl(s.won.negated, 0), 'inherited', f.source IS NOT NULL,
                                    'origin', nvl(s.won.origin, f.target))) AS won
  FROM feed f LEFT JOIN to_dwd s ON s.target = f.source
  GROUP BY f.target
), to_ads AS (
  SELECT f.target, min(named_struct('negated', f.shift + nvl(s.won.negated, 0), 'inherited', f.source IS NOT NULL,
                                    'origin', nvl(s.won.origin, f.target))) AS won
  FROM feed f LEFT JOIN to_dws s ON s.target = f.source
  GROUP BY f.target
)
INSERT OVERWRITE TABLE dws.column_sensitivity
SELECT substring_index(c.target, '.', 2), substring_index(c.target, '.', -1), -c.won.negated,
       if(c.won.negated = 0, NULL, c.won.origin)
FROM to_ads c;

INSERT OVERWRITE TABLE ads.clearance_breach
SELECT s.table_name, max(s.level), count(*), concat_ws(',', sort_array(collect_list(s.column_name)))
FROM dws.column_sensitivity s
JOIN dim.db_clearance d ON d.db_name = substring_index(s.table_name, '.', 1)
WHERE s.level > d.max_level
GROUP BY s.table_name;
