CREATE TABLE dwd.mall_event_di (
  user_id BIGINT COMMENT '未登录为 NULL',
  device_id STRING,
  event_code STRING,
  event_time STRING COMMENT '事件发生时间，由客户端记录',
  props MAP<STRING,STRING> COMMENT '事件属性',
  client STRING COMMENT '端和版本',
  recv_time STRING COMMENT '服务端收到的时间，弱网下会延迟'
) PARTITIONED BY (dt STRING COMMENT '事件发生日') STORED AS PARQUET;

CREATE TABLE dim.event_code (
  event_code STRING,
  step_name STRING,
  status STRING
) STORED AS PARQUET;

CREATE TABLE dim.client_release (
  client STRING,
  release_note STRING
) COMMENT '发版记录' STORED AS PARQUET;

CREATE TABLE dim.device_bind (
  device_id STRING,
  user_id BIGINT,
  bind_time STRING COMMENT '含',
  unbind_time STRING COMMENT '用户主动解绑的时间，不含；没有则为 NULL'
) STORED AS PARQUET;

CREATE TABLE dws.user_funnel_best (
  user_id BIGINT,
  sku_id BIGINT,
  view_time STRING COMMENT '起点浏览的发生时间，yyyy-MM-dd HH:mm:ss',
  channel STRING,
  depth INT
) STORED AS PARQUET;

CREATE TABLE ads.channel_funnel (
  channel STRING,
  step_no INT COMMENT '1 到 4',
  user_cnt BIGINT,
  step_rate DECIMAL(6,4)
) STORED AS PARQUET;
