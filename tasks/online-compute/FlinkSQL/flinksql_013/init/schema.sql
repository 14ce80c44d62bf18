CREATE TABLE dwd_rpc_call (
  seq          BIGINT COMMENT '到达顺序',
  caller_app   STRING COMMENT '调用方',
  provider_app STRING COMMENT '提供方',
  call_result  STRING COMMENT '调用结果',
  cost_ms      INT COMMENT '耗时（毫秒）',
  timeout_ms   INT COMMENT '超时设置（毫秒）；0 或空表示没有设置',
  finish_time  TIMESTAMP(3),
  WATERMARK FOR finish_time AS finish_time - INTERVAL '30' SECOND
) COMMENT 'RPC 调用明细';

CREATE TABLE dim_app (
  app_name   STRING,
  owner_team STRING
) COMMENT '应用台账';

CREATE TABLE dim_app_instance (
  app_name     STRING,
  instance_cnt INT
) COMMENT '应用实例数';

CREATE TABLE dwd_breaker_switch (
  caller_app   STRING,
  provider_app STRING,
  switch_time  TIMESTAMP(3),
  new_state    STRING COMMENT '熔断或正常',
  call_cnt     BIGINT,
  fail_cnt     BIGINT,
  slow_cnt     BIGINT,
  owner_team   STRING,
  PRIMARY KEY (caller_app, provider_app, switch_time) NOT ENFORCED
);
