CREATE TABLE dwd.gpu_job_usage (
  job_id STRING,
  usage_date STRING,
  project_id INT,
  submitter STRING COMMENT '提交人',
  gpu_model STRING,
  card_cnt INT COMMENT '卡数',
  run_hours DECIMAL(6,2) COMMENT '当天运行小时数',
  is_preemptible INT COMMENT '1 抢占式，0 独占',
  util_pct INT COMMENT '平均利用率 0-100；-1 表示没采到'
) COMMENT '作业每日 GPU 用量' STORED AS ORC;

CREATE TABLE dim.gpu_price (
  gpu_model STRING,
  effective_date STRING COMMENT '从这天起生效，直到下一次调价',
  price_fen INT COMMENT '每卡时单价，分'
) STORED AS ORC;

CREATE TABLE dim.project_org_df (
  project_id INT,
  bg_name STRING COMMENT '事业群',
  dept_name STRING COMMENT '部门'
) COMMENT '项目归属全量快照' PARTITIONED BY (dt STRING) STORED AS ORC;

CREATE TABLE ads.gpu_cost_summary (
  stat_level STRING,
  bg_name STRING,
  dept_name STRING,
  gpu_model STRING,
  user_cnt BIGINT,
  card_hours DECIMAL(18,2),
  cost_yuan DECIMAL(18,2),
  avg_util DECIMAL(6,2)
) STORED AS ORC;
