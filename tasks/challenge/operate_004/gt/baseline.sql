-- 把落地的记录存档，每晚从头重算。
SET SESSION hive.insert_existing_partitions_behavior = 'OVERWRITE';
CREATE TABLE IF NOT EXISTS ods.archive WITH (partitioned_by = ARRAY['landed_on']) AS TABLE ods.readings WITH NO DATA;
INSERT INTO ods.archive TABLE ods.readings;

RESET SESSION hive.insert_existing_partitions_behavior;
DELETE FROM ads.monthly_water;
INSERT INTO ads.monthly_water
WITH latest AS (
  SELECT meter_id, category, read_on, max_by(dial, revision) AS dial
  FROM ods.archive GROUP BY 1, 2, 3 HAVING max_by(status, revision) = '正常'
), spans AS (
  SELECT category, read_on, lead(read_on) OVER later AS next_on, lead(dial) OVER later - dial AS used
  FROM latest WINDOW later AS (PARTITION BY meter_id ORDER BY read_on)
), pieces AS (
  SELECT month, category, used, date_diff('day', read_on, next_on) AS length,
         date_diff('day', read_on, greatest(month, read_on)) AS head,
         date_diff('day', read_on, least(month + INTERVAL '1' MONTH, next_on)) AS tail
  FROM spans CROSS JOIN UNNEST(sequence(date_trunc('month', read_on), next_on - INTERVAL '1' DAY, INTERVAL '1' MONTH)) AS t (month)
)
SELECT month, category, sum(used * tail / length - used * head / length), sum(tail - head) FROM pieces GROUP BY 1, 2;
