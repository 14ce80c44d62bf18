-- @workload
SET spark.sql.codegen.wholeStage=true;
SET spark.sql.codegen.factoryMode=FALLBACK;

WITH cohort AS (
  SELECT b.user_id, count(DISTINCT l.dt) AS days
  FROM dwd.feature_log l JOIN dim.device_bind b ON b.device_id = l.device_id
  WHERE l.feature_id = ${first_feature} AND l.dt BETWEEN '${start_dt}' AND '${end_dt}'
  GROUP BY b.user_id
), returned AS (
  SELECT b.user_id, count(DISTINCT l.dt) AS days
  FROM dwd.feature_log l JOIN dim.device_bind b ON b.device_id = l.device_id
  WHERE l.feature_id = ${next_feature}
    AND l.dt > '${end_dt}' AND l.dt <= cast(date_add('${end_dt}', ${follow_days}) AS STRING)
  GROUP BY b.user_id
)
INSERT OVERWRITE TABLE ads.feature_retention
SELECT u.channel_name, count(*), count_if(c.days >= 3), count(r.user_id), nvl(sum(r.days), 0)
FROM cohort c
JOIN dim.app_user u ON u.user_id = c.user_id
LEFT JOIN returned r ON r.user_id = c.user_id
WHERE u.is_test = 0
GROUP BY u.channel_name;
