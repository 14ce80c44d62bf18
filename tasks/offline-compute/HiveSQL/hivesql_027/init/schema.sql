CREATE TABLE dwd.display_impression (
  impression_id BIGINT,
  brand STRING,
  placement STRING,
  creative_type STRING,
  device_id BIGINT,
  device_type STRING,
  visible_pct INT,
  visible_ms INT,
  served_at TIMESTAMP COMMENT 'UTC'
) STORED AS ORC;

CREATE TABLE dim.device_graph (
  device_id BIGINT,
  person_id BIGINT COMMENT 'Numbered independently of devices',
  confidence DECIMAL(3,2)
) STORED AS ORC;

CREATE TABLE dim.brand (
  brand STRING,
  utc_offset_minutes INT COMMENT 'Reporting time less UTC',
  frequency_cap INT
) STORED AS ORC;

CREATE TABLE ads.reach_frequency (
  brand STRING,
  placement STRING,
  device_type STRING,
  impressions BIGINT,
  reach BIGINT,
  avg_frequency DECIMAL(8,2),
  reach_3plus BIGINT,
  excess_impressions BIGINT
) STORED AS ORC;
