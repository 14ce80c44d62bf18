CREATE TABLE ods.metric_sample (
    metric STRING,
    labels MAP<STRING, STRING>,
    ts_ms BIGINT COMMENT 'Unix time of the reading, in milliseconds',
    value DOUBLE
) USING PARQUET;

CREATE TABLE dim.host_rack (host STRING, rack STRING) USING PARQUET;

CREATE TABLE dws.host_egress_hourly (host STRING, hour_start TIMESTAMP, tx_bytes BIGINT, resets BIGINT) USING PARQUET;
