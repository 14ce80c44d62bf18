CREATE TABLE ods.app_event (
    event_id BIGINT,
    device_id STRING,
    event_name STRING,
    user_id BIGINT COMMENT 'Only on events that called an authenticated API',
    clock STRUCT<device_time: TIMESTAMP, sent_at: TIMESTAMP> COMMENT 'Both by the clock of the device',
    received_at TIMESTAMP COMMENT 'By the clock of the server, UTC',
    properties MAP<STRING, STRING>
) USING PARQUET;

CREATE TABLE dim.test_device (device_id STRING, added_by STRING) USING PARQUET;

CREATE TABLE dim.app_release (version STRING, released_on DATE, notes STRING) USING PARQUET;

CREATE TABLE dwd.app_session (
    device_id STRING,
    session_no INT,
    started_at TIMESTAMP,
    ended_at TIMESTAMP,
    screen_views BIGINT,
    campaign STRING,
    user_id BIGINT
) USING PARQUET;

CREATE TABLE dws.campaign_sessions (campaign STRING, sessions BIGINT, users BIGINT, engaged_sessions BIGINT) USING PARQUET;
