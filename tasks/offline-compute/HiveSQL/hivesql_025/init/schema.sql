CREATE TABLE dim.server_owner_zip (
  server_id STRING,
  team STRING,
  valid_from STRING COMMENT 'First day of the period',
  valid_to STRING COMMENT 'First day after the period; 9999-12-31 if it has no end'
) PARTITIONED BY (version_dt STRING) STORED AS ORC;

CREATE TABLE ods.owner_ticket (
  ticket_id BIGINT COMMENT 'Counted by each form',
  state STRING,
  changed_at STRING,
  server_id STRING COMMENT 'NULL for all servers',
  from_team STRING,
  team STRING,
  first_day STRING,
  last_day STRING,
  form STRING,
  summary STRING COMMENT 'The request as the approver saw it'
) STORED AS ORC;

CREATE TABLE ops.job_log (
  logged_at STRING,
  job STRING,
  partition_value STRING,
  message STRING
) STORED AS ORC;

CREATE TABLE dim.server (
  server_id STRING,
  model STRING,
  daily_rent DECIMAL(8,2)
) STORED AS ORC;

CREATE TABLE ads.rent_adjustment (
  team STRING,
  bill_month STRING,
  days_gained BIGINT,
  days_lost BIGINT,
  net_rent DECIMAL(12,2)
) PARTITIONED BY (version_dt STRING) STORED AS ORC;
