CREATE TABLE ods.probe_batch (
  batch_id bigint,
  endpoint_id integer,
  site_id integer,
  uploaded_at timestamp,
  unit varchar COMMENT 'of the times in rtts',
  rtts array(bigint) COMMENT 'one element a probe; null if it got no answer'
);
CREATE TABLE dim.endpoint (endpoint_id integer, service varchar, is_canary boolean);
CREATE TABLE dim.probe_site (site_id integer, city varchar);
CREATE TABLE ads.service_latency (
  service varchar, probe_cnt bigint, timeout_cnt bigint, p50_ms double, p95_ms double, p99_ms double
);
