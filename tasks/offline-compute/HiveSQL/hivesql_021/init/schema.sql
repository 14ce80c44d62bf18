CREATE TABLE ods.source_string (
  module STRING,
  string_key STRING,
  revision INT,
  english STRING,
  is_deleted BOOLEAN
) STORED AS ORC;

CREATE TABLE ods.translation (
  module STRING,
  string_key STRING,
  locale STRING,
  source_revision INT COMMENT 'The revision that the translator saw',
  translated STRING,
  state STRING,
  saved_at STRING
) STORED AS ORC;

CREATE TABLE dim.locale (
  locale STRING,
  fallback_locale STRING,
  is_launched BOOLEAN
) STORED AS ORC;

CREATE TABLE dws.string_views (
  module STRING,
  string_key STRING,
  daily_views BIGINT
) STORED AS ORC;

CREATE TABLE ads.translation_coverage (
  module STRING,
  locale STRING,
  own_cnt BIGINT,
  fallback_cnt BIGINT,
  broken_cnt BIGINT,
  missing_cnt BIGINT,
  coverage DECIMAL(6,4)
) STORED AS ORC;
