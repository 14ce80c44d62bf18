CREATE TABLE ods.risk_hit (
  rule_id INT,
  entities MAP<STRING,STRING> COMMENT '对象类型到标识',
  hit_time STRING
) STORED AS PARQUET;

CREATE TABLE dim.risk_rule (
  rule_id INT,
  rule_name STRING,
  mode STRING COMMENT '拦截、观察',
  ban_types STRING COMMENT '封禁的对象类型，逗号分隔',
  ban_days INT
) STORED AS ORC;

CREATE TABLE ods.risk_appeal (
  entity_type STRING,
  entity_id STRING,
  result STRING,
  decided_time STRING
) STORED AS ORC;

CREATE TABLE dws.risk_blocklist_df (
  entity_type STRING,
  entity_id STRING,
  first_date STRING,
  expire_date STRING,
  strike_days INT COMMENT '本次上榜以来有命中的天数',
  rule_ids STRING
) PARTITIONED BY (dt STRING) STORED AS ORC;
