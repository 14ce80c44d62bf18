CREATE TEMPORARY TABLE history AS
SELECT *, end_date >= cast(date_sub('${bizdate}', 1) AS STRING) AS was_current
FROM dwd.member_zip
WHERE start_date < '${bizdate}';

-- A stay is the time that a row spends under one id. It has the number of the insert or the move that began it.
CREATE TEMPORARY TABLE member_event AS
WITH received AS (
  -- The servers take turns, so names do not order the files. Their first receipts do.
  SELECT min(received_at) OVER (PARTITION BY binlog_file) AS file_since, binlog_pos, op, member_id, row_image
  FROM ods.member_binlog_di
  WHERE dt = '${bizdate}'
), change AS (
  -- Yesterday's version acts as an insert that comes before the whole log.
  SELECT '' AS file_since, 0L AS binlog_pos, 'I' AS op, member_id, cast(NULL AS BIGINT) AS new_id,
         tier, city, referrer, true AS sets_city, true AS sets_referrer
  FROM history
  WHERE was_current
  UNION
  SELECT file_since, binlog_pos, op, member_id, nullif(cast(assigned_id AS BIGINT), member_id) AS new_id,
         tier, city, referrer, row_image RLIKE '"city" *:' AS sets_city, row_image RLIKE '"referrer" *:' AS sets_referrer
  FROM received
  LATERAL VIEW OUTER json_tuple(row_image, 'member_id', 'tier', 'city', 'referrer') j AS assigned_id, tier, city, referrer
), numbered AS (
  SELECT *, row_number() OVER (ORDER BY file_since, binlog_pos, member_id) AS seq FROM change
), placed AS (
  -- A move is seen twice: under the id that it leaves, and under the one that it takes.
  SELECT numbered.*, side, max(if(op = 'I' OR side = 1, seq, NULL)) OVER (PARTITION BY id ORDER BY seq) AS stay
  FROM numbered
  LATERAL VIEW posexplode(array(member_id, new_id)) ids AS side, id
  WHERE id IS NOT NULL
)
SELECT seq, stay, op, member_id, new_id, tier, city, referrer, sets_city, sets_referrer FROM placed WHERE side = 0;

-- Each join doubles the moves that are followed back to a row's first stay. The job fails if eight are too few.
CREATE TEMPORARY TABLE first_stay AS
WITH back_1 AS (
  SELECT seq AS stay, stay AS earlier FROM member_event WHERE new_id IS NOT NULL
), back_2 AS (
  SELECT a.stay, nvl(b.earlier, a.earlier) AS earlier FROM back_1 a LEFT JOIN back_1 b ON b.stay = a.earlier
), back_4 AS (
  SELECT a.stay, nvl(b.earlier, a.earlier) AS earlier FROM back_2 a LEFT JOIN back_2 b ON b.stay = a.earlier
)
SELECT a.stay, nvl(b.earlier, a.earlier) AS earlier FROM back_4 a LEFT JOIN back_4 b ON b.stay = a.earlier;

SELECT assert_true(count(*) = 0) FROM first_stay a JOIN first_stay b ON b.stay = a.earlier;

WITH tier_enum AS (
  SELECT cast(pos + 1 AS STRING) AS ordinal, name
  FROM ods.loyalty_column
  LATERAL VIEW posexplode(split(regexp_extract(column_type, "'(.*)'", 1), "','")) e AS pos, name
  WHERE table_name = 'member' AND column_name = 'tier'
), replayed AS (
  -- A column has the value of the row's last event that assigned it.
  SELECT max(named_struct('seq', e.seq, 'id', nvl(e.new_id, e.member_id))).id AS member_id,
         max(named_struct('assigned', e.tier IS NOT NULL, 'seq', e.seq, 'tier', e.tier)).tier AS tier,
         max(named_struct('assigned', e.sets_city, 'seq', e.seq, 'city', e.city)).city AS city,
         max(named_struct('assigned', e.sets_referrer, 'seq', e.seq, 'referrer', e.referrer)).referrer AS referrer
  FROM member_event e
  LEFT JOIN first_stay f ON f.stay = e.stay
  WHERE e.stay IS NOT NULL
  GROUP BY nvl(f.earlier, e.stay)
  HAVING sum(if(e.op = 'D', 1, 0)) = 0
), today AS (
  SELECT r.member_id, nvl(e.name, r.tier) AS tier, r.city, r.referrer
  FROM replayed r
  LEFT JOIN tier_enum e ON e.ordinal = r.tier
), compared AS (
  SELECT nvl(t.member_id, h.member_id) AS member_id, t.tier, t.city, t.referrer, t.tier IS NOT NULL AS alive,
         h.tier AS old_tier, h.city AS old_city, h.referrer AS old_referrer, h.start_date AS old_start,
         t.tier <=> h.tier AND t.city <=> h.city AND t.referrer <=> h.referrer AS same
  FROM today t
  FULL JOIN (SELECT * FROM history WHERE was_current) h ON h.member_id = t.member_id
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
