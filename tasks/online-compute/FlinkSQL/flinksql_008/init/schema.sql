CREATE TABLE feature_events (
  seq          BIGINT COMMENT 'Arrival order',
  user_id      INT,
  feature      STRING,
  impersonated BOOLEAN COMMENT 'Only the web app, where staff can impersonate, sends this',
  used_at      TIMESTAMP(3),
  WATERMARK FOR used_at AS used_at - INTERVAL '1' MINUTE
) COMMENT 'From the product tracker';

CREATE TABLE seat_changes (
  seq          BIGINT COMMENT 'Arrival order',
  user_id      INT,
  workspace_id INT COMMENT 'The workspace that was joined or left',
  seat_action  STRING,
  changed_at   TIMESTAMP(3),
  WATERMARK FOR changed_at AS changed_at - INTERVAL '1' MINUTE
) COMMENT 'Joining a workspace gives up any other seat';

CREATE TABLE billing_events (
  seq          BIGINT COMMENT 'Arrival order',
  workspace_id INT,
  billing_type STRING,
  plan_name    STRING COMMENT 'The plan that the event is about',
  billed_at    TIMESTAMP(3),
  WATERMARK FOR billed_at AS billed_at - INTERVAL '1' MINUTE
);

CREATE TABLE price_list (
  plan_name     STRING,
  usd_per_month INT
);

CREATE TABLE feature_usage_hourly (
  hour_start TIMESTAMP(3),
  plan_name  STRING,
  feature    STRING,
  events     BIGINT,
  users      BIGINT,
  workspaces BIGINT,
  PRIMARY KEY (hour_start, plan_name, feature) NOT ENFORCED
);
