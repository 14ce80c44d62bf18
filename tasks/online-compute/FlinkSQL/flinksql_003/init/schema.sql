CREATE TABLE auth_attempts (
  seq        BIGINT COMMENT 'Arrival order',
  source_ip  STRING,
  user_name  STRING COMMENT 'As typed',
  outcome    STRING,
  event_time TIMESTAMP(3),
  WATERMARK FOR event_time AS event_time - INTERVAL '30' SECOND
) COMMENT 'Sign-in attempts from all identity servers';

CREATE TABLE trusted_scanners (
  ticket    STRING,
  source_ip STRING COMMENT 'Null until the vendor has told us its address',
  is_active BOOLEAN
) COMMENT 'Approved penetration tests, one entry for each ticket';

CREATE TABLE identity_servers (
  server_name STRING,
  site        STRING
);

CREATE TABLE spray_alerts (
  window_end      TIMESTAMP(3),
  source_ip       STRING,
  failed_attempts BIGINT,
  accounts        BIGINT,
  PRIMARY KEY (window_end, source_ip) NOT ENFORCED
);
