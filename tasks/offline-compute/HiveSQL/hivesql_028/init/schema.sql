CREATE TABLE dws.user_product_active_1d (
  user_id BIGINT,
  product STRING,
  active_date STRING
) COMMENT '产品上线以来的每日活跃' STORED AS ORC;

CREATE TABLE dim.account_merge (
  old_user_id BIGINT,
  new_user_id BIGINT COMMENT '最终保留的账号',
  status STRING
) STORED AS ORC;

CREATE TABLE dim.product (
  product STRING,
  owner STRING
) STORED AS ORC;

CREATE TABLE ads.weekly_growth_account (
  week_start STRING,
  product STRING,
  active_cnt BIGINT,
  new_cnt BIGINT,
  retained_cnt BIGINT,
  resurrected_cnt BIGINT,
  churned_cnt BIGINT
) STORED AS ORC;
