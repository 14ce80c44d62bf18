WITH cleared AS (
  SELECT entity_type, entity_id, max(decided_time) AS cleared_time
  FROM ods.risk_appeal
  WHERE result = '通过' AND substr(decided_time, 1, 10) = '${bizdate}'
  GROUP BY entity_type, entity_id
), kept AS (
  SELECT b.*
  FROM dws.risk_blocklist_df b
  LEFT JOIN cleared c ON c.entity_type = b.entity_type AND c.entity_id = b.entity_id
  WHERE b.dt = cast(date_sub('${bizdate}', 1) AS STRING) AND b.expire_date >= '${bizdate}' AND c.entity_id IS NULL
), kept_rule AS (
  SELECT entity_type, entity_id, first_date, expire_date, strike_days, cast(listed AS INT) AS rule_id
  FROM kept
  LATERAL VIEW explode(split(rule_ids, ',')) r AS listed
), involved AS (
  SELECT rule_id, hit_time, entity_type, entity_id
  FROM ods.risk_hit
  LATERAL VIEW explode(entities) e AS entity_type, entity_id
  WHERE substr(hit_time, 1, 10) = '${bizdate}' AND entity_id NOT IN ('', 'unknown')
), hit AS (
  SELECT i.entity_type, i.entity_id, i.rule_id, r.ban_days
  FROM involved i
  JOIN dim.risk_rule r ON r.rule_id = i.rule_id AND r.mode = '拦截' AND find_in_set(i.entity_type, r.ban_types) > 0
  LEFT JOIN cleared c ON c.entity_type = i.entity_type AND c.entity_id = i.entity_id
  WHERE c.cleared_time IS NULL OR i.hit_time > c.cleared_time
), merged AS (
  SELECT nvl(k.entity_type, h.entity_type) AS entity_type, nvl(k.entity_id, h.entity_id) AS entity_id,
         max(k.first_date) AS first_date, max(k.expire_date) AS expire_date, max(h.ban_days) AS ban_days,
         nvl(max(k.strike_days), 0) + if(max(h.ban_days) IS NULL, 0, 1) AS strike_days,
         sort_array(collect_set(nvl(k.rule_id, h.rule_id))) AS rules
  FROM kept_rule k
  FULL JOIN hit h ON h.entity_type = k.entity_type AND h.entity_id = k.entity_id AND h.rule_id = k.rule_id
  GROUP BY nvl(k.entity_type, h.entity_type), nvl(k.entity_id, h.entity_id)
)
INSERT OVERWRITE TABLE dws.risk_blocklist_df PARTITION (dt = '${bizdate}')
SELECT entity_type, entity_id, nvl(first_date, '${bizdate}'),
       if(ban_days IS NULL, expire_date,
          greatest(nvl(expire_date, ''), cast(date_add('${bizdate}', least(ban_days * strike_days, 90) - 1) AS STRING))),
       strike_days,
       array_join(rules, ',')
FROM merged;
