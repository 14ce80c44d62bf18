CREATE TABLE dwd.service_status_1h (
  service STRING,
  hour_start STRING,
  status_counts MAP<STRING,BIGINT> COMMENT 'HTTP status to number of responses'
) STORED AS PARQUET;

CREATE TABLE dim.service_slo (
  service STRING,
  objective_pct DECIMAL(5,2) COMMENT 'Percentage of requests that must succeed'
) STORED AS ORC;

CREATE TABLE dim.maintenance_window (
  service STRING,
  starts_at STRING COMMENT 'Inclusive',
  ends_at STRING COMMENT 'Exclusive'
) STORED AS ORC;

CREATE TABLE dws.error_budget_3d (
  service STRING,
  request_cnt BIGINT,
  error_cnt BIGINT,
  burn_rate DECIMAL(10,3)
) PARTITIONED BY (dt STRING) STORED AS ORC;
