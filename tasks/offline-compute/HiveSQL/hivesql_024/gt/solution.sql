WITH cleared AS (
  SELECT entity_type, entity_id, max(decided_time) AS cleared_time
  FROM ods.risk_appeal
  WHERE result = '通过' AND substr(decided_time, 1, 10) = '${bizdate}'
  GROUP BY entity_type, entity_id
), kept AS (
  SELECT b.*
  FROM dws.risk_blocklist_df b
  LEFT ANTI JOIN cleared c ON c.entity_type = b.entity_type AND c.entity_id = b.entity_id
  WHERE b.dt = cast(date_sub('${bizdate}', 1) AS STRING) AND b.expire_date >= '${bizdate}'
), involved AS (
  SELECT rule_id, hit_time, entity_type, entity_id
  FROM ods.risk_hit
  LATERAL VIEW explode(entities) e AS entity_type, entity_id
  WHERE substr(hit_time, 1, 10) = '${bizdate}' AND entity_id NOT IN ('', 'unknown')
), hit AS (
  SELECT i.entity_type, i.entity_id, max(r.ban_days) AS ban_days, collect_set(i.rule_id) AS rules
  FROM involved i
  JOIN dim.risk_rule r ON r.rule_id = i.rule_id AND r.mode = '拦截' AND find_in_set(i.entity_type, r.ban_types) > 0
  LEFT JOIN cleared c ON c.entity_type = i.entity_type AND c.entity_id = i.entity_id
  WHERE c.cleared_time IS NULL OR i.hit_time > c.cleared_time
  GROUP BY i.entity_type, i.entity_id
), merged AS (
  SELECT entity_type, entity_id, k.first_date, k.expire_date, h.ban_days,
         nvl(k.strike_days, 0) + if(h.ban_days IS NULL, 0, 1) AS strike_days,
         array_union(nvl(cast(split(k.rule_ids, ',') AS ARRAY<INT>), array()), nvl(h.rules, array())) AS rules
  FROM kept k
  FULL JOIN hit h USING (entity_type, entity_id)
)
INSERT OVERWRITE TABLE dws.risk_blocklist_df PARTITION (dt = '${bizdate}')
SELECT entity_type, entity_id, nvl(first_date, '${bizdate}'),
       if(ban_days IS NULL, expire_date,
          greatest(expire_date, cast(date_add('${bizdate}', least(ban_days * strike_days, 90) - 1) AS STRING))),
       strike_days,
       concat_ws(',', cast(sort_array(rules) AS ARRAY<STRING>))
FROM merged;
