CREATE TABLE ods.identify_call (call_id BIGINT, traits MAP<STRING, STRING>, client STRING, dt STRING)
USING PARQUET PARTITIONED BY (dt);

CREATE TABLE dim.identifier_blocklist (id_type STRING, id_value STRING, note STRING) USING PARQUET;

CREATE TABLE dim.person_segment (person_id BIGINT, segment STRING) USING PARQUET;

CREATE TABLE dim.identity_map (id_type STRING, id_value STRING, person_id BIGINT, updated_on DATE) USING PARQUET;

CREATE TABLE dim.person_redirect (retired_id BIGINT, person_id BIGINT, retired_on DATE) USING PARQUET;
