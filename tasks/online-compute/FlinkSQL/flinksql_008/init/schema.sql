CREATE TABLE charges (
  seq          BIGINT COMMENT 'Arrival order',
  charge_id    STRING,
  account_id   INT,
  currency     STRING,
  amount_minor BIGINT COMMENT 'In the minor unit of the currency',
  outcome      STRING,
  charged_at   TIMESTAMP(3),
  WATERMARK FOR charged_at AS charged_at - INTERVAL '1' MINUTE
) COMMENT 'Card charges from billing';

CREATE TABLE fx_quotes (
  seq          BIGINT COMMENT 'Arrival order',
  currency     STRING,
  usd_per_unit DECIMAL(12, 6) COMMENT 'Dollars for one major unit',
  quote_type   STRING,
  quoted_at    TIMESTAMP(3),
  WATERMARK FOR quoted_at AS quoted_at - INTERVAL '1' MINUTE
) COMMENT 'The treasury rate feed';

CREATE TABLE plan_changes (
  seq        BIGINT COMMENT 'Arrival order',
  account_id INT,
  plan_tier  STRING,
  changed_at TIMESTAMP(3),
  WATERMARK FOR changed_at AS changed_at - INTERVAL '1' MINUTE
);

CREATE TABLE dim_currency (
  currency        STRING,
  minor_per_major INT
);

CREATE TABLE subscription_revenue_usd (
  charge_id    STRING,
  plan_tier    STRING,
  usd_per_unit DECIMAL(12, 6),
  amount_usd   DECIMAL(14, 2),
  PRIMARY KEY (charge_id) NOT ENFORCED
);
