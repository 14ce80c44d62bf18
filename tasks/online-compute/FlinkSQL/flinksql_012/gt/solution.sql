CREATE TEMPORARY VIEW ends AS
SELECT window_start, window_end, topic, partition_no, end_offset
FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end, topic, partition_no ORDER BY reported_at DESC) AS rn
  FROM TABLE(TUMBLE(TABLE log_end_offsets, DESCRIPTOR(reported_at), INTERVAL '5' MINUTE))
  WHERE replica_role = 'leader'
)
WHERE rn = 1;

CREATE TEMPORARY VIEW positions AS
SELECT window_start, window_end, consumer_group, topic, partition_no, committed_offset
FROM (
  SELECT *, ROW_NUMBER() OVER (
    PARTITION BY window_start, window_end, consumer_group, topic, partition_no ORDER BY committed_at DESC
  ) AS rn
  FROM TABLE(TUMBLE(TABLE offset_commits, DESCRIPTOR(committed_at), INTERVAL '5' MINUTE))
  WHERE POSITION('console_' IN consumer_group) <> 1
)
WHERE rn = 1;

-- GREATEST is null when an argument is, which keeps a blind partition's lag null.
CREATE TEMPORARY VIEW lags AS
SELECT p.window_start, p.window_end, p.consumer_group, p.topic, p.partition_no,
       GREATEST(e.end_offset - p.committed_offset, 0) AS behind
FROM positions p
LEFT JOIN ends e
  ON e.window_start = p.window_start AND e.window_end = p.window_end AND e.topic = p.topic AND e.partition_no = p.partition_no;

CREATE TEMPORARY VIEW worst AS
SELECT window_end, consumer_group, topic || '-' || CAST(partition_no AS STRING) AS worst_partition
FROM (
  SELECT *, ROW_NUMBER() OVER (
    PARTITION BY window_start, window_end, consumer_group ORDER BY behind DESC, topic, partition_no
  ) AS place
  FROM lags
  WHERE behind > 0
)
WHERE place = 1;

INSERT INTO consumer_lag_5min
SELECT t.*, w.worst_partition
FROM (
  SELECT window_end, consumer_group, COUNT(*), COUNT(*) - COUNT(behind), SUM(behind)
  FROM lags
  GROUP BY window_start, window_end, consumer_group
) t
LEFT JOIN worst w ON w.window_end = t.window_end AND w.consumer_group = t.consumer_group;
