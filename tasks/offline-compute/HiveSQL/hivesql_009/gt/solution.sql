WITH run AS (
  SELECT max(finished_at) AS finished_at,
         from_json(max_by(lineage, run_id),
                   '`table` STRING,
                    outputs ARRAY<STRUCT<`column`: STRING,
                                         sources: ARRAY<STRUCT<`column`: STRING, usage: STRING, transform: STRING>>>>,
                    fields MAP<STRING, ARRAY<STRUCT<dataset: STRING, field: STRING, role: STRING, `function`: STRING>>>') AS doc
  FROM ods.job_run_lineage
  WHERE state = 'success'
  GROUP BY job_name
), change AS (
  -- Each change turns one prefix of "db.table.column." into another, or into null.
  SELECT sort_array(collect_list(struct(
           audit_id, executed_at,
           if(w[3] = 'RENAME', concat(w[2], '.'), concat(w[2], '.', w[5], '.')) AS old_name,
           CASE w[3] WHEN 'RENAME' THEN concat(w[5], '.') WHEN 'CHANGE' THEN concat(w[2], '.', w[6], '.') END AS new_name
         ))) AS changes
  FROM (SELECT *, split(statement, ' ') AS w FROM ods.metastore_audit) a
  WHERE w[3] IN ('RENAME', 'CHANGE', 'DROP')
), edge AS (
  SELECT finished_at, lower(concat(doc.`table`, '.', o.`column`)) AS target, lower(s.`column`) AS source,
         s.transform AS transform_name
  FROM run
  LATERAL VIEW explode(nvl(doc.outputs, transform(map_entries(doc.fields), f -> struct(
    f.key AS `column`,
    transform(f.value, v -> struct(concat(v.dataset, '.', v.field) AS `column`, v.role AS usage,
                                   v.`function` AS transform)) AS sources)))) written AS o
  LATERAL VIEW explode(o.sources) used AS s
  WHERE s.usage = 'value'
), feed AS (
  SELECT e.ends[0] AS target, collect_list(struct(e.ends[1] AS source, nvl(t.reduction, 0) AS reduction)) AS sources
  FROM (
    SELECT transform_name,
           transform(array(target, source), reported -> aggregate(
             filter(changes, c -> c.executed_at > finished_at), concat(reported, '.'),
             (name, c) -> if(startswith(name, c.old_name), concat(c.new_name, substr(name, length(c.old_name) + 1)), name),
             name -> substring_index(name, '.', 3))) AS ends
    FROM edge CROSS JOIN change
  ) e
  LEFT JOIN dim.transform t ON t.transform_name = e.transform_name
  GROUP BY e.ends[0]
), label AS (
  SELECT table_name, column_name, max_by(kind, labelled_at) AS kind, max_by(level, labelled_at) AS level
  FROM dim.steward_label
  WHERE review_state = 'approved'
  GROUP BY table_name, column_name
), node AS (
  SELECT array_position(array('ods', 'dwd', 'dws', 'ads'), substring_index(c.table_name, '.', 1)) AS depth,
         concat(c.table_name, '.', c.column_name) AS name, l.kind, l.level, nvl(f.sources, array()) AS sources
  FROM dim.column_catalog c
  LEFT JOIN label l ON l.table_name = c.table_name AND l.column_name = c.column_name
  LEFT JOIN feed f ON f.target = concat(c.table_name, '.', c.column_name)
), judged AS (
  -- The catalogue is small, so it is folded in layer order into one map. The least candidate of a column wins:
  -- the highest level, then its own label, then the first origin.
  SELECT aggregate(
           sort_array(collect_list(struct(*))),
           cast(map() AS MAP<STRING, STRUCT<negated: INT, inherited: BOOLEAN, origin: STRING>>),
           (known, n) -> map_concat(known, map(n.name, array_min(concat(
             array(struct(-nvl(n.level, 0) AS negated, false AS inherited, n.name AS origin)),
             transform(filter(n.sources, s -> map_contains_key(known, s.source) AND NOT (n.kind <=> 'pin')),
                       s -> struct(known[s.source].negated + s.reduction AS negated, true AS inherited,
                                   known[s.source].origin AS origin))))))
         ) AS verdicts
  FROM node
)
INSERT OVERWRITE TABLE dws.column_sensitivity
SELECT substring_index(name, '.', 2), substring_index(name, '.', -1), -v.negated, if(v.negated = 0, NULL, v.origin)
FROM judged
LATERAL VIEW explode(verdicts) j AS name, v;

INSERT OVERWRITE TABLE ads.clearance_breach
SELECT s.table_name, max(s.level), count(*), concat_ws(',', sort_array(collect_list(s.column_name)))
FROM dws.column_sensitivity s
JOIN dim.db_clearance d ON d.db_name = substring_index(s.table_name, '.', 1)
WHERE s.level > d.max_level
GROUP BY s.table_name;
