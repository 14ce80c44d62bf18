WITH history AS (
  SELECT *, end_date >= cast(date_sub('${bizdate}', 1) AS STRING) AS was_current
  FROM dwd.member_zip
  WHERE start_date < '${bizdate}'
), change AS (
  -- Yesterday's version acts as an insert that comes before the whole log.
  SELECT member_id, '' AS server_since, 0 AS file_no, 0 AS binlog_pos, 'I' AS op,
         map('tier', tier, 'city', city, 'referrer', referrer) AS image
  FROM history WHERE was_current
  UNION ALL
  -- File numbers compare only within a server, and the servers wrote one after the other.
  SELECT member_id, min(received_at) OVER (PARTITION BY substring_index(binlog_file, '.', 1)),
         cast(substring_index(binlog_file, '.', -1) AS INT), binlog_pos, op,
         from_json(row_image, 'map<string,string>')
  FROM ods.member_binlog_di WHERE dt = '${bizdate}'
), tier_enum AS (
  SELECT cast(pos + 1 AS STRING) AS ordinal, name
  FROM ods.loyalty_column
  LATERAL VIEW posexplode(regexp_extract_all(column_type, "'([^']+)'", 1)) e AS pos, name
  WHERE table_name = 'member' AND column_name = 'tier'
), today AS (
  -- The greatest struct is the last assignment, even when it assigns null.
  SELECT member_id,
         max(struct(server_since, file_no, binlog_pos, op)).op <> 'D' AS alive,
         max(if(image['tier'] IS NOT NULL, struct(server_since, file_no, binlog_pos, nvl(e.name, image['tier']) AS v), NULL)).v AS tier,
         max(if(op = 'I' OR map_contains_key(image, 'city'),
                struct(server_since, file_no, binlog_pos, image['city'] AS v), NULL)).v AS city,
         max(if(op = 'I' OR map_contains_key(image, 'referrer'),
                struct(server_since, file_no, binlog_pos, image['referrer'] AS v), NULL)).v AS referrer
  FROM change
  LEFT JOIN tier_enum e ON e.ordinal = image['tier']
  GROUP BY member_id
), compared AS (
  SELECT t.*, h.tier AS old_tier, h.city AS old_city, h.referrer AS old_referrer, h.start_date AS old_start,
         t.alive AND t.tier <=> h.tier AND t.city <=> h.city AND t.referrer <=> h.referrer AS same
  FROM today t
  LEFT JOIN history h ON h.member_id = t.member_id AND h.was_current
)
INSERT OVERWRITE TABLE dwd.member_zip
SELECT member_id, tier, city, referrer, start_date, end_date FROM history WHERE NOT was_current
UNION ALL
SELECT member_id, old_tier, old_city, old_referrer, old_start,
       if(same, '9999-12-31', cast(date_sub('${bizdate}', 1) AS STRING))
FROM compared WHERE old_start IS NOT NULL
UNION ALL
SELECT member_id, tier, city, referrer, '${bizdate}', '9999-12-31' FROM compared WHERE alive AND NOT same;

INSERT OVERWRITE TABLE ads.tier_movement_1d PARTITION (dt = '${bizdate}')
SELECT from_tier, to_tier, count(*)
FROM (
  SELECT nvl(max(if(start_date < '${bizdate}', tier, NULL)), 'none') AS from_tier,
         nvl(max(if(end_date = '9999-12-31', tier, NULL)), 'none') AS to_tier
  FROM dwd.member_zip
  WHERE end_date >= cast(date_sub('${bizdate}', 1) AS STRING)
  GROUP BY member_id
) m
WHERE from_tier <> to_tier
GROUP BY from_tier, to_tier;
