CREATE TABLE ods.export_audit (
  export_id BIGINT,
  emp_id STRING COMMENT '工号',
  source_tables STRING COMMENT '查询涉及的表，逗号分隔',
  row_cnt BIGINT COMMENT '本次导出的行数',
  result STRING,
  export_time STRING COMMENT 'UTC 时间'
) STORED AS ORC;

CREATE TABLE dim.table_level (
  table_name STRING,
  level STRING COMMENT 'L1 最低，L4 最高'
) STORED AS ORC;

CREATE TABLE dim.holiday_calendar (
  cal_date STRING,
  day_type STRING
) COMMENT '只登记例外的日子' STORED AS ORC;

CREATE TABLE dim.export_quota (
  role_name STRING,
  daily_rows BIGINT COMMENT '每日导出行数上限'
) STORED AS ORC;

CREATE TABLE ads.off_hours_export (
  emp_id STRING,
  export_cnt BIGINT,
  row_total BIGINT,
  day_cnt BIGINT,
  table_cnt BIGINT
) STORED AS ORC;
