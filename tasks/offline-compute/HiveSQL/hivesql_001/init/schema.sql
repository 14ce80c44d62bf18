CREATE TABLE ods.yarn_app_report_di (
  app_id STRING,
  queue_path STRING COMMENT 'Full path of the leaf queue',
  state STRING COMMENT 'State of the application in YARN',
  final_status STRING COMMENT 'Outcome reported by the application master',
  finish_time STRING COMMENT 'NULL while running',
  memory_mb_seconds BIGINT COMMENT 'Since the application started',
  vcore_seconds BIGINT COMMENT 'Since the application started',
  polled_at STRING
) COMMENT 'One row per application and poll; ended applications stay listed for a few polls'
PARTITIONED BY (dt STRING COMMENT 'Day of the poll') STORED AS PARQUET;

CREATE TABLE dim.yarn_queue (
  queue_name STRING COMMENT 'A child of root',
  team STRING,
  capacity_pct INT
) STORED AS PARQUET;

CREATE TABLE dws.team_yarn_usage_1d (
  team STRING,
  app_cnt BIGINT,
  failed_cnt BIGINT,
  memory_gb_hours DECIMAL(18,2),
  vcore_hours DECIMAL(18,2)
) PARTITIONED BY (dt STRING COMMENT 'Day on which the applications ended') STORED AS PARQUET;
