WITH ends AS (
  SELECT time_bucket(INTERVAL 5 MINUTE, reported_at) AS w, topic, partition_no, arg_max(end_offset, reported_at) AS head
  FROM log_end_offsets WHERE replica_role = 'leader' GROUP BY ALL
), positions AS (
  SELECT time_bucket(INTERVAL 5 MINUTE, committed_at) AS w, consumer_group, topic, partition_no,
         arg_max(committed_offset, committed_at) AS place
  FROM offset_commits WHERE NOT starts_with(consumer_group, 'console_') GROUP BY ALL
), lags AS (
  SELECT *, CASE WHEN head < place THEN 0 ELSE head - place END AS behind
  FROM positions LEFT JOIN ends USING (w, topic, partition_no)
)
SELECT w + INTERVAL 5 MINUTE AS window_end, consumer_group, count(*) AS partitions,
       count(*) - count(head) AS blind_partitions, sum(behind)::BIGINT AS total_lag,
       first(topic || '-' || partition_no ORDER BY behind DESC, topic, partition_no) FILTER (behind > 0) AS worst_partition
FROM lags
GROUP BY 1, 2
