CREATE TABLE dim.baseline (
  baseline_id INT,
  baseline_name STRING,
  promise_time STRING COMMENT '承诺时间，从业务日期次日 0 点起算的 时:分'
) STORED AS ORC;

CREATE TABLE dim.baseline_task (
  baseline_id INT,
  task_id INT,
  start_date STRING COMMENT '加入基线的业务日期，含',
  end_date STRING COMMENT '移出基线的业务日期，不含；未移出为 NULL'
) STORED AS ORC;

CREATE TABLE ods.task_instance (
  instance_id BIGINT,
  task_id INT,
  biz_date STRING,
  run_type STRING,
  state STRING,
  end_time STRING
) STORED AS ORC;

CREATE TABLE ads.baseline_sla (
  baseline_id INT,
  biz_date STRING,
  status STRING,
  pending_cnt BIGINT,
  finish_time STRING,
  delay_min BIGINT,
  last_task_id INT
) STORED AS ORC;
