CREATE TABLE dwd.game_install (
  player_id BIGINT,
  campaign STRING,
  installed_at STRING
) STORED AS ORC;

CREATE TABLE dwd.game_purchase (
  purchase_id BIGINT,
  player_id BIGINT,
  store STRING,
  environment STRING,
  price_cents BIGINT,
  purchased_at STRING,
  refunded_at STRING,
  store_ref STRING COMMENT 'What the store calls the payment'
) STORED AS ORC;

CREATE TABLE dim.app_store (
  store STRING,
  fee_bps INT COMMENT 'Hundredths of a percent of the price'
) STORED AS ORC;

CREATE TABLE ods.network_spend_report (
  campaign STRING,
  spend_date STRING,
  country STRING,
  spend_cents BIGINT,
  reported_at STRING
) STORED AS ORC;

CREATE TABLE dws.cohort_return_curve (
  campaign STRING,
  cohort_date STRING,
  age INT,
  acquisitions BIGINT,
  spend_cents BIGINT,
  revenue_cents BIGINT,
  roas DECIMAL(10,4)
) STORED AS ORC;

CREATE TABLE ads.campaign_payback (
  campaign STRING,
  d3_roas DECIMAL(10,4),
  paid_back_cohorts BIGINT,
  slowest_payback_age INT
) STORED AS ORC;
