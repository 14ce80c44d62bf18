CREATE TABLE dwd.ad_impression (
  imp_id BIGINT,
  plan_id INT,
  price_fen INT COMMENT '成交价（分）：CPM 计划为每千次曝光，CPC 计划为每次点击',
  imp_time STRING
) STORED AS ORC;

CREATE TABLE dwd.ad_click (
  click_id BIGINT,
  imp_id BIGINT,
  is_spam INT COMMENT '反作弊结果：1 无效，0 有效',
  click_time STRING
) STORED AS ORC;

CREATE TABLE ods.ad_conversion (
  conv_id STRING,
  click_id BIGINT,
  report_time STRING COMMENT '回传时间'
) STORED AS ORC;

CREATE TABLE dim.ad_plan (
  plan_id INT,
  advertiser_id INT,
  bill_type STRING COMMENT 'CPM 或 CPC',
  plan_name STRING
) STORED AS ORC;

CREATE TABLE ads.advertiser_daily_report (
  advertiser_id INT,
  imp_cnt BIGINT,
  click_cnt BIGINT,
  conv_cnt BIGINT,
  cost_yuan DECIMAL(18,5),
  ctr DECIMAL(8,4),
  cpa_yuan DECIMAL(18,2)
) STORED AS ORC;
