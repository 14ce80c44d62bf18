CREATE TABLE ods.member_binlog_di (
  binlog_file STRING COMMENT 'The suffix is a counter that a server raises by one at each rotation',
  binlog_pos BIGINT COMMENT 'Offset within the file',
  op STRING COMMENT 'I, U or D',
  member_id BIGINT COMMENT 'Primary key of the row, as the event found it',
  row_image STRING COMMENT 'JSON object; NULL for a delete',
  received_at STRING COMMENT 'When the collector received the event'
) PARTITIONED BY (dt STRING COMMENT 'Day of the commit') STORED AS PARQUET;

CREATE TABLE ods.loyalty_column (
  table_name STRING,
  column_name STRING,
  column_type STRING
) COMMENT 'Data dictionary of the loyalty database (MySQL)' STORED AS PARQUET;

CREATE TABLE dwd.member_zip (
  member_id BIGINT,
  tier STRING COMMENT 'Name of the tier; never null',
  city STRING,
  referrer STRING,
  start_date STRING,
  end_date STRING
) STORED AS PARQUET;

CREATE TABLE ads.tier_movement_1d (
  from_tier STRING,
  to_tier STRING,
  member_cnt BIGINT
) PARTITIONED BY (dt STRING) STORED AS PARQUET;
