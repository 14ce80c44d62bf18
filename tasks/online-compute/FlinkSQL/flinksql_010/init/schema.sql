CREATE TABLE account_events (
  seq        BIGINT COMMENT 'Arrival order',
  account_id INT,
  event_type STRING,
  device_id  STRING,
  event_time TIMESTAMP(3),
  WATERMARK FOR event_time AS event_time - INTERVAL '45' SECOND
) COMMENT 'The audit trail of customer accounts';

CREATE TABLE accounts (
  snapshot_date DATE,
  account_id    INT,
  account_tier  STRING
) COMMENT 'Nightly snapshots of the account table';

CREATE TABLE support_tickets (
  ticket_id  INT,
  account_id INT,
  subject    STRING
);

CREATE TABLE takeover_alerts (
  account_id    INT,
  login_time    TIMESTAMP(3),
  first_failure TIMESTAMP(3),
  failures      BIGINT,
  device_id     STRING,
  change_type   STRING,
  account_tier  STRING,
  PRIMARY KEY (account_id, login_time) NOT ENFORCED
);
