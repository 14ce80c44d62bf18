CREATE TABLE ods.gpu_job_event (
    job_id BIGINT COMMENT '调度器分配的作业号',
    seq INT COMMENT '作业内的事件序号，从 1 起',
    project STRING,
    state STRING,
    alloc STRUCT<pool: STRING, gpus: INT> COMMENT '资源分配，只带有变化的项',
    event_time TIMESTAMP COMMENT '调度周期为一分钟',
    scheduler STRING COMMENT '调度器'
) USING PARQUET;

CREATE TABLE ods.gpu_hardware_sample (
    sampled_at TIMESTAMP,
    project STRING,
    pool STRING,
    gpus INT COMMENT '该时刻实际占用的卡数'
) USING PARQUET;

CREATE TABLE dim.gpu_job_state (state STRING, state_name STRING, holds_gpu BOOLEAN COMMENT '是否占卡') USING PARQUET;

CREATE TABLE dim.gpu_project (project STRING, team STRING) USING PARQUET;

CREATE TABLE dim.gpu_price (pool STRING, effective_at TIMESTAMP, price INT COMMENT '分 / 卡·小时') USING PARQUET;

CREATE TABLE dim.gpu_quota (team STRING, pool STRING, effective_at TIMESTAMP, quota INT COMMENT '卡数') USING PARQUET;

CREATE TABLE ods.gpu_outage (ticket STRING COMMENT '故障单', pool STRING, started_at TIMESTAMP, ended_at TIMESTAMP) USING PARQUET;

CREATE TABLE dim.gpu_node (node STRING, pool STRING, gpus INT) USING PARQUET;

CREATE TABLE dws.gpu_bill_daily (
    team STRING,
    pool STRING,
    gpu_minutes BIGINT,
    burst_minutes BIGINT,
    peak_gpus INT,
    amount DECIMAL(14, 2),
    dt STRING
) USING PARQUET PARTITIONED BY (dt);
