CREATE TABLE dim.column_catalog (
  table_name STRING COMMENT 'db.table',
  column_name STRING
) STORED AS ORC;

CREATE TABLE ods.job_run_lineage (
  job_name STRING,
  run_id BIGINT COMMENT 'Grows with time',
  finished_at STRING,
  state STRING,
  lineage STRING COMMENT 'JSON'
) STORED AS ORC;

CREATE TABLE ods.metastore_audit (
  audit_id BIGINT COMMENT 'Grows with time',
  executed_at STRING,
  statement STRING
) STORED AS ORC;

CREATE TABLE dim.`transform` (
  transform_name STRING,
  reduction INT
) STORED AS ORC;

CREATE TABLE dim.steward_label (
  table_name STRING,
  column_name STRING,
  kind STRING,
  level INT,
  review_state STRING,
  labelled_at STRING
) STORED AS ORC;

CREATE TABLE dim.db_clearance (
  db_name STRING,
  max_level INT COMMENT 'The highest level that the database may hold'
) STORED AS ORC;

CREATE TABLE dws.column_sensitivity (
  table_name STRING,
  column_name STRING,
  level INT,
  origin STRING
) STORED AS ORC;

CREATE TABLE ads.clearance_breach (
  table_name STRING,
  top_level INT,
  column_cnt BIGINT,
  column_names STRING
) STORED AS ORC;
