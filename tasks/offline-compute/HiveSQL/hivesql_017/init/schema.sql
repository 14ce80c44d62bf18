CREATE TABLE ods.page_exposure (
  user_id BIGINT,
  platform STRING,
  assignments STRING COMMENT 'experiment:variant pairs',
  exposed_at STRING
) STORED AS ORC;

CREATE TABLE dim.experiment (
  experiment STRING,
  control_variant STRING,
  first_day STRING,
  last_day STRING COMMENT 'Inclusive'
) STORED AS ORC;

CREATE TABLE dwd.store_order (
  order_id BIGINT,
  user_id BIGINT,
  status STRING,
  amount DECIMAL(10,2),
  ordered_at STRING
) STORED AS ORC;

CREATE TABLE ads.experiment_readout (
  platform STRING,
  variant STRING,
  user_cnt BIGINT,
  conversion_rate DECIMAL(6,4),
  revenue_per_user DECIMAL(10,2),
  revenue_lift DECIMAL(8,4)
) STORED AS ORC;
