CREATE TABLE ods.user_register (
  user_id BIGINT,
  channel_code STRING COMMENT '注册渠道',
  register_time STRING COMMENT '北京时间'
) COMMENT '注册流水' STORED AS ORC;

CREATE TABLE dwd.app_launch (
  user_id BIGINT,
  launch_type INT COMMENT '见 dim.launch_type',
  launch_time STRING COMMENT '北京时间'
) COMMENT 'App 启动明细' STORED AS ORC;

CREATE TABLE dim.launch_type (
  launch_type INT,
  type_name STRING,
  initiator STRING COMMENT '发起方'
) STORED AS ORC;

CREATE TABLE dim.channel (
  channel_code STRING,
  channel_group STRING COMMENT '渠道大类'
) STORED AS ORC;

CREATE TABLE ads.new_user_retention (
  cohort_date STRING COMMENT '注册日',
  channel_group STRING,
  new_cnt BIGINT,
  d1_rate DECIMAL(6,4),
  d3_rate DECIMAL(6,4),
  d7_rate DECIMAL(6,4)
) STORED AS ORC;
