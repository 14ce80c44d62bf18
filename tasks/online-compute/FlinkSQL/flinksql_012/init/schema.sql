CREATE TABLE log_end_offsets (
  seq          BIGINT COMMENT 'Arrival order',
  topic        STRING,
  partition_no INT,
  replica_role STRING COMMENT 'leader or follower',
  end_offset   BIGINT,
  reported_at  TIMESTAMP(3),
  WATERMARK FOR reported_at AS reported_at - INTERVAL '2' MINUTE
) COMMENT 'Reports from every replica';

CREATE TABLE offset_commits (
  seq              BIGINT COMMENT 'Arrival order',
  consumer_group   STRING,
  topic            STRING,
  partition_no     INT,
  committed_offset BIGINT,
  committed_at     TIMESTAMP(3),
  WATERMARK FOR committed_at AS committed_at - INTERVAL '2' MINUTE
);

CREATE TABLE topic_settings (
  topic           STRING,
  retention_hours INT
);

CREATE TABLE consumer_lag_5min (
  window_end       TIMESTAMP(3),
  consumer_group   STRING,
  partitions       BIGINT,
  blind_partitions BIGINT,
  total_lag        BIGINT,
  worst_partition  STRING,
  PRIMARY KEY (window_end, consumer_group) NOT ENFORCED
);
