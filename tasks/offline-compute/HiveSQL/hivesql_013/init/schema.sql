CREATE TABLE ods.cloud_bill_line (
  account_id STRING,
  bill_month STRING,
  export_no INT COMMENT 'Counts up within an account and month',
  service STRING,
  cost_cents BIGINT,
  tags MAP<STRING,STRING>
) STORED AS PARQUET;

CREATE TABLE ods.cloud_invoice (
  account_id STRING,
  bill_month STRING,
  invoiced_cents BIGINT
) STORED AS PARQUET;

CREATE TABLE ops.platform_change (
  component STRING,
  note STRING
) STORED AS PARQUET;

CREATE TABLE dim.team (
  team STRING,
  former_names ARRAY<STRING>,
  default_for_accounts ARRAY<STRING> COMMENT 'An account has at most one default team'
) STORED AS PARQUET;

CREATE TABLE dim.cost_pool (
  pool STRING,
  driver_metric STRING
) STORED AS PARQUET;

CREATE TABLE dws.team_usage (
  usage_date STRING,
  team STRING,
  metric STRING,
  quantity BIGINT,
  meter STRING COMMENT 'The component that reported the row'
) STORED AS PARQUET;

CREATE TABLE dws.shared_cost_allocation (
  pool STRING,
  team STRING,
  allocated_cents BIGINT
) STORED AS PARQUET;

CREATE TABLE ads.team_chargeback (
  team STRING,
  direct_cents BIGINT,
  shared_cents BIGINT,
  total_cents BIGINT
) STORED AS PARQUET;
