CREATE TABLE ods.gateway_log (
    log_offset BIGINT COMMENT '消息队列位点',
    line STRING COMMENT '原始日志',
    ingest_dt STRING COMMENT '到达日期'
) USING PARQUET PARTITIONED BY (ingest_dt);

CREATE TABLE dim.gateway_log_format (
    format_name STRING,
    json_path STRING,
    meaning STRING COMMENT '字段含义'
) USING PARQUET;

CREATE TABLE dim.gateway_site (site STRING COMMENT '机房', city STRING) USING PARQUET;

CREATE TABLE dwd.gateway_request (
    request_id STRING,
    service STRING COMMENT '后端服务',
    status INT COMMENT 'HTTP 状态码',
    latency_ms BIGINT,
    request_time STRING COMMENT 'yyyy-MM-dd HH:mm:ss',
    ingest_dt STRING,
    dt STRING COMMENT 'yyyy-MM-dd'
) USING PARQUET PARTITIONED BY (dt);
