CREATE TABLE app_events (
  seq        BIGINT COMMENT 'Arrival order',
  device_id  STRING,
  account_id STRING COMMENT 'Null or empty when signed out',
  event_name STRING,
  properties STRING COMMENT 'JSON',
  event_time TIMESTAMP(3),
  WATERMARK FOR event_time AS event_time - INTERVAL '5' MINUTE
) COMMENT 'The app clickstream';

CREATE TABLE qa_devices (
  device_id STRING,
  tester    STRING
) COMMENT 'Devices of the QA team, one row for each tester who uses one';

CREATE TABLE articles (
  article_id STRING,
  section    STRING
);

CREATE TABLE reader_sessions (
  visitor       STRING,
  session_start TIMESTAMP(3),
  session_last  TIMESTAMP(3),
  interactions  BIGINT,
  articles_read BIGINT,
  is_bounce     BOOLEAN,
  PRIMARY KEY (visitor, session_start) NOT ENFORCED
);
