CREATE TABLE ods.machine_review (
  content_id BIGINT,
  scene STRING COMMENT '内容所属场景',
  model_version STRING,
  response STRING COMMENT '模型服务返回的 JSON',
  review_time STRING
) STORED AS PARQUET;

CREATE TABLE ods.human_review (
  content_id BIGINT,
  stage STRING COMMENT '初审、复审、申诉',
  verdict STRING COMMENT '通过、违规、跳过',
  labels STRING,
  review_time STRING
) STORED AS PARQUET;

CREATE TABLE dim.violation_label (
  label_code STRING COMMENT '二级标签',
  label_name STRING COMMENT '所属一级标签',
  thresholds MAP<STRING,DOUBLE> COMMENT '场景到阈值'
) STORED AS PARQUET;

CREATE TABLE ads.moderation_label_quality (
  label_name STRING,
  tp_cnt BIGINT,
  fp_cnt BIGINT,
  fn_cnt BIGINT,
  precision_rate DECIMAL(6,4),
  recall_rate DECIMAL(6,4)
) STORED AS PARQUET;
