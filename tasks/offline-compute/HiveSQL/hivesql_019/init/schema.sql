CREATE TABLE ods.kafka_partition_state (
  cluster STRING,
  snapshot_at STRING,
  topic STRING,
  partition_no INT,
  replicas STRING COMMENT 'Ids of the assigned brokers',
  isr STRING COMMENT 'Ids of the in-sync brokers',
  bytes_in_per_sec BIGINT
) STORED AS ORC;

CREATE TABLE dim.kafka_broker (
  cluster STRING,
  broker_id INT,
  rack STRING,
  state STRING
) STORED AS ORC;

CREATE TABLE dim.kafka_config (
  cluster STRING,
  topic STRING COMMENT 'NULL for the defaults of the cluster',
  config MAP<STRING,STRING>
) STORED AS PARQUET;

CREATE TABLE ads.rack_failure_impact (
  cluster STRING,
  rack STRING,
  topic STRING,
  offline_cnt BIGINT,
  read_only_cnt BIGINT,
  blocked_bytes_per_sec BIGINT
) STORED AS ORC;
