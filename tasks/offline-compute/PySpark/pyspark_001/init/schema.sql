CREATE TABLE ods.k8s_pod_snapshot (
    pod_uid STRING,
    resource_version STRING COMMENT 'As the API server gives it',
    namespace STRING,
    phase STRING,
    containers ARRAY<STRUCT<name: STRING, requests: MAP<STRING, STRING>>>,
    init_containers ARRAY<STRUCT<name: STRING, requests: MAP<STRING, STRING>>>,
    dt STRING COMMENT 'Snapshot date'
) USING PARQUET PARTITIONED BY (dt);

CREATE TABLE dim.k8s_namespace (
    namespace STRING,
    team STRING,
    default_requests MAP<STRING, STRING> COMMENT 'From the LimitRange of the namespace'
) USING PARQUET;

CREATE TABLE dim.k8s_node (node STRING, cores INT, memory_gib INT) USING PARQUET;

CREATE TABLE ads.team_reservation (team STRING, pods BIGINT, cpu_millicores BIGINT, memory_bytes BIGINT) USING PARQUET;
