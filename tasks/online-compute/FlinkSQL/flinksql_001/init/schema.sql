CREATE TABLE gateway_requests (
  seq         BIGINT COMMENT 'Arrival order',
  node_id     STRING,
  route_id    STRING,
  status_code INT COMMENT 'HTTP status. 0: the upstream never answered',
  latency_ms  INT COMMENT 'Null when the upstream never answered',
  event_time  TIMESTAMP(3),
  WATERMARK FOR event_time AS event_time - INTERVAL '20' SECOND
) COMMENT 'One record for each request through the API gateway';

CREATE TABLE dim_route (
  route_id   STRING,
  url_path   STRING,
  service    STRING,
  route_kind STRING COMMENT 'api, static or probe'
) COMMENT 'The route catalogue';

CREATE TABLE dim_gateway_node (
  node_id   STRING,
  zone_name STRING
) COMMENT 'Where each gateway node runs';

CREATE TABLE service_minute_health (
  window_start   TIMESTAMP(3),
  service        STRING,
  requests       BIGINT,
  server_errors  BIGINT,
  slow_requests  BIGINT,
  max_latency_ms INT,
  PRIMARY KEY (window_start, service) NOT ENFORCED
);
