CREATE TABLE ods.subscriber_change (
    subscriber_id BIGINT,
    op STRING,
    log_position BIGINT,
    payload STRING COMMENT 'JSON object',
    captured_at TIMESTAMP COMMENT 'When the connector published the record',
    dt STRING
) USING PARQUET PARTITIONED BY (dt);

CREATE TABLE dim.plan (plan STRING, monthly_cents INT) USING PARQUET;

CREATE TABLE dwd.subscriber_snapshot (
    subscriber_id BIGINT,
    plan STRING,
    seats INT,
    coupon STRING,
    trial_ends DATE,
    log_position BIGINT,
    dt STRING
) USING PARQUET PARTITIONED BY (dt);
