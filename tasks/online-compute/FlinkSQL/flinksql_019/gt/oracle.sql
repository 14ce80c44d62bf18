CREATE TEMP TABLE people AS
WITH RECURSIVE accounts AS (
  SELECT user_id, user_id AS person FROM dim_student WHERE merged_into IS NULL
  UNION ALL SELECT s.user_id, person FROM dim_student s JOIN accounts a ON a.user_id = s.merged_into
)
FROM accounts;

CREATE TEMP TABLE staff AS
SELECT class_id, coalesce(person, user_id) AS user_id FROM dim_class_staff LEFT JOIN people USING (user_id);

-- Every second that a viewer was online, one row each.
CREATE TEMP TABLE seconds AS
WITH actual AS (
  SELECT * REPLACE (
    coalesce(person, user_id) AS user_id,
    if(device_id = 'd41d8cd', ext ->> 'did', device_id) AS device_id,
    if(player = 'hd-5.3', MAP {'进入': '进入', '心跳': '离开', '离开': '心跳'}[signal_type], signal_type) AS signal_type
  )
  FROM dwd_class_signal LEFT JOIN people USING (user_id)
), kept AS (
  FROM (SELECT *, max(signal_time) OVER (ORDER BY seq) AS newest FROM actual)
  WHERE date_diff('second', signal_time, newest) <= 120
  QUALIFY seq = max(seq) OVER (PARTITION BY device_id, signal_time)
), spans AS (
  SELECT *, lead(signal_time, 1, TIMESTAMP '9999-01-01') OVER (PARTITION BY device_id ORDER BY signal_time) AS next_time
  FROM kept
)
SELECT DISTINCT class_id, user_id, signal_time + to_seconds(n) AS moment
FROM spans ANTI JOIN staff USING (class_id, user_id) JOIN dim_class USING (class_id), range(90) AS offsets(n)
WHERE signal_type IN ('进入', '心跳') AND moment < next_time AND moment >= begin_time AND moment < end_time;

CREATE OR REPLACE TABLE dws_class_online_1min AS
SELECT m.class_id, stat_minute, count(user_id) AS online_users
FROM (SELECT class_id, unnest(range(begin_time, end_time, INTERVAL 1 MINUTE)) AS stat_minute FROM dim_class) m
LEFT JOIN seconds s ON s.class_id = m.class_id AND moment = stat_minute
GROUP BY 1, 2;

CREATE OR REPLACE TABLE ads_class_summary AS
SELECT class_id, peak_users, peak_minute, count(watched) AS viewers, coalesce(sum(watched), 0)::BIGINT AS watch_seconds,
       count(*) FILTER (watched >= 0.6 * date_diff('second', begin_time, end_time)) AS finishers
FROM dim_class
JOIN (
  SELECT class_id, max(online_users) AS peak_users, first(stat_minute ORDER BY online_users DESC, stat_minute) AS peak_minute
  FROM dws_class_online_1min GROUP BY class_id
) USING (class_id)
LEFT JOIN (SELECT class_id, count(*) AS watched FROM seconds GROUP BY class_id, user_id) USING (class_id)
GROUP BY 1, 2, 3;
