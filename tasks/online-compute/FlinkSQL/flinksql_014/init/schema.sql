CREATE TABLE sli_batches (
  seq        BIGINT COMMENT 'Arrival order',
  balancer   STRING,
  build      STRING COMMENT 'The software that the balancer was running',
  batch_no   BIGINT COMMENT 'Counted by the running balancer process',
  service    STRING,
  requests   INT COMMENT 'All requests of the batch',
  failures   INT COMMENT 'Those that did not succeed, throttled ones included',
  throttled  INT COMMENT 'Older balancers do not throttle, and send null',
  event_time TIMESTAMP(3),
  WATERMARK FOR event_time AS event_time - INTERVAL '1' MINUTE
) COMMENT 'Request counts from the load balancers';

CREATE TABLE slo_targets (
  service    STRING,
  target_pct DECIMAL(6, 3) COMMENT 'Null while still being negotiated'
);

CREATE TABLE maintenances (
  change_id STRING,
  service   STRING COMMENT '* for all services',
  approval  STRING,
  starts_at TIMESTAMP(3),
  ends_at   TIMESTAMP(3) COMMENT 'Null while it is still going on'
) COMMENT 'The change calendar';

CREATE TABLE balancer_releases (
  build STRING,
  note  STRING
) COMMENT 'What each build changed from the one before';

CREATE TABLE oncall_rota (
  service STRING,
  team    STRING
);

CREATE TABLE burn_alerts (
  evaluated_at TIMESTAMP(3),
  service      STRING,
  severity     STRING,
  short_burn   DECIMAL(10, 2),
  long_burn    DECIMAL(10, 2),
  PRIMARY KEY (evaluated_at, service) NOT ENFORCED
);

CREATE TABLE batch_audit (
  service        STRING,
  received       BIGINT,
  redelivered    BIGINT,
  in_maintenance BIGINT,
  on_time        BIGINT,
  partly_late    BIGINT,
  lost           BIGINT,
  PRIMARY KEY (service) NOT ENFORCED
);
