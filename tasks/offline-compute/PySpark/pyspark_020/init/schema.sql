CREATE TABLE dim.cmdb_host (host STRING, role STRING COMMENT '角色', status STRING) USING PARQUET;

CREATE TABLE dim.config_baseline (
    layer STRING COMMENT '层级',
    target STRING COMMENT '角色名或主机名，全局层为空',
    settings MAP<STRING, STRING> COMMENT '参数 -> 期望值'
) USING PARQUET;

CREATE TABLE ods.config_scan (
    host STRING,
    scanned_at TIMESTAMP,
    exit_code INT COMMENT '0 为成功，失败时结果可能不全',
    settings MAP<STRING, STRING> COMMENT '参数 -> 实际值'
) USING PARQUET;

CREATE TABLE ods.change_ticket (ticket_id BIGINT, host STRING, summary STRING) USING PARQUET;

CREATE TABLE ads.config_drift (host STRING, param STRING, drift_type STRING, expected STRING, actual STRING) USING PARQUET;
