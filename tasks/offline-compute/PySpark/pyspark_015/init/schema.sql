CREATE TABLE ods.otel_batch (
    batch_id BIGINT,
    resource MAP<STRING, STRING>,
    spans ARRAY<STRUCT<
        trace_id: STRING, span_id: STRING, parent_id: STRING, name: STRING, kind: STRING,
        start_us: BIGINT, end_us: BIGINT, status: STRING, attributes: MAP<STRING, STRING>
    >>
) USING PARQUET;

CREATE TABLE dim.service_owner (service STRING, team STRING) USING PARQUET;

CREATE TABLE dws.endpoint_critical_path (endpoint STRING, service STRING, traces BIGINT, critical_us BIGINT) USING PARQUET;

CREATE TABLE dwd.trace_root_cause (trace_id STRING, span_id STRING, service STRING, depth INT) USING PARQUET;
