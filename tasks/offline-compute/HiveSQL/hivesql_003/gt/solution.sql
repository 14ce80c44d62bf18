WITH history AS (
  SELECT *, end_date >= cast(date_sub('${bizdate}', 1) AS STRING) AS was_current
  FROM dwd.member_zip
  WHERE start_date < '${bizdate}'
), tier_enum AS (
  SELECT cast(pos + 1 AS STRING) AS ordinal, name
  FROM ods.loyalty_column
  LATERAL VIEW posexplode(regexp_extract_all(column_type, "'([^']+)'", 1)) e AS pos, name
  WHERE table_name = 'member' AND column_name = 'tier'
), change AS (
  -- Yesterday's version acts as an insert that comes before the whole log.
  SELECT '' AS file_since, 0L AS binlog_pos, 'I' AS op, member_id,
         to_json(struct(tier, city, referrer)) AS row_image
  FROM history WHERE was_current
  UNION
  -- The servers take turns, so names do not order the files. Their first receipts do.
  SELECT min(received_at) OVER (PARTITION BY binlog_file), binlog_pos, op, member_id, row_image
  FROM ods.member_binlog_di WHERE dt = '${bizdate}'
), rekeyed AS (
  SELECT DISTINCT id
  FROM change
  LATERAL VIEW explode(array(member_id, cast(get_json_object(row_image, '$.member_id') AS BIGINT))) ids AS id
  WHERE get_json_object(row_image, '$.member_id') IS NOT NULL
), replayed AS (
  -- Each id is replayed alone, except that those between which rows moved are replayed together.
  SELECT aggregate(
           transform(sort_array(collect_list(struct(file_since, binlog_pos, op, member_id, row_image))),
                     e -> struct(e.op AS op, cast(e.member_id AS STRING) AS id,
                                 from_json(e.row_image, 'map<string,string>') AS image)),
           cast(array() AS ARRAY<MAP<STRING,STRING>>),
           (live, e) -> CASE e.op
             WHEN 'I' THEN concat(live, array(map_concat(map('member_id', e.id), e.image)))
             WHEN 'D' THEN filter(live, r -> r['member_id'] <> e.id)
             ELSE transform(live, r -> if(r['member_id'] = e.id,
                                          map_concat(map_filter(r, (k, v) -> NOT map_contains_key(e.image, k)), e.image), r))
           END) AS live
  FROM change c
  LEFT JOIN rekeyed k ON k.id = c.member_id
  GROUP BY if(k.id IS NULL, c.member_id, NULL)
), today AS (
  SELECT cast(r['member_id'] AS BIGINT) AS member_id, nvl(e.name, r['tier']) AS tier, r['city'] AS city,
         r['referrer'] AS referrer
  FROM (SELECT explode(live) AS r FROM replayed) l
  LEFT JOIN tier_enum e ON e.ordinal = r['tier']
), compared AS (
  SELECT member_id, t.tier, t.city, t.referrer, t.tier IS NOT NULL AS alive,
         h.tier AS old_tier, h.city AS old_city, h.referrer AS old_referrer, h.start_date AS old_start,
         t.tier <=> h.tier AND t.city <=> h.city AND t.referrer <=> h.referrer AS same
  FROM today t
  FULL JOIN (SELECT * FROM history WHERE was_current) h USING (member_id)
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
