CREATE TABLE ods.store_daily_close (
  store_code STRING,
  slip_no INT COMMENT '单号，每个门店编码各自编号',
  sale_date STRING,
  channel STRING,
  version INT,
  sale_amt DECIMAL(12,2) COMMENT '销售额',
  return_amt DECIMAL(12,2) COMMENT '退货额，没有退货为 NULL',
  pos_model STRING COMMENT '收银系统'
) COMMENT '门店日结单' STORED AS ORC;

CREATE TABLE ods.cash_audit (
  store_code STRING,
  sale_date STRING,
  channel STRING,
  received_amt DECIMAL(12,2) COMMENT '核实的实收'
) COMMENT '财务抽盘' STORED AS ORC;

CREATE TABLE dim.store (
  store_code STRING,
  prev_code STRING,
  region STRING COMMENT '大区',
  city STRING,
  open_date STRING COMMENT '该编码的启用日期'
) STORED AS ORC;

CREATE TABLE dim.store_closure (
  store_code STRING,
  from_date STRING COMMENT '含',
  to_date STRING COMMENT '含；尚未恢复为 NULL',
  scope STRING COMMENT '每天的停业时段'
) COMMENT '店长填报的停业登记' STORED AS ORC;

CREATE TABLE dim.holiday_align (
  cur_date STRING,
  compare_date STRING,
  remark STRING
) STORED AS ORC;

CREATE TABLE dws.store_comparable_sales (
  store_code STRING,
  region STRING,
  city STRING,
  day_cnt BIGINT,
  cur_amt DECIMAL(16,2),
  compare_amt DECIMAL(16,2)
) STORED AS ORC;

CREATE TABLE ads.same_store_growth (
  region STRING,
  city STRING,
  store_cnt BIGINT,
  growing_cnt BIGINT,
  cur_amt DECIMAL(16,2),
  compare_amt DECIMAL(16,2),
  growth_rate DECIMAL(10,4)
) STORED AS ORC;
