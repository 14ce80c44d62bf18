CREATE TABLE dwd_transfer (
  seq      BIGINT COMMENT '到达顺序',
  txn_id   STRING COMMENT '流水号',
  channel  STRING COMMENT '渠道',
  from_acc STRING COMMENT '付款账户',
  to_acc   STRING COMMENT '收款账户',
  amount   DECIMAL(14, 2) COMMENT '元',
  txn_time TIMESTAMP(3),
  WATERMARK FOR txn_time AS txn_time - INTERVAL '1' MINUTE
) COMMENT '转账流水';

CREATE TABLE dwd_reversal (
  seq          BIGINT COMMENT '到达顺序',
  txn_id       STRING COMMENT '这笔冲正交易的流水号',
  orig_txn_id  STRING COMMENT '被冲正的流水号',
  outcome      STRING COMMENT '冲正结果',
  reverse_time TIMESTAMP(3),
  WATERMARK FOR reverse_time AS reverse_time - INTERVAL '1' MINUTE
) COMMENT '冲正交易，失败后可以重试';

CREATE TABLE dwd_risk_rating (
  seq        BIGINT COMMENT '到达顺序',
  cust_id    STRING,
  risk_level STRING,
  rate_time  TIMESTAMP(3) COMMENT '评定时刻',
  WATERMARK FOR rate_time AS rate_time - INTERVAL '1' MINUTE
) COMMENT '客户风险评级变更';

CREATE TABLE dim_account (
  acc_no    STRING,
  cust_id   STRING,
  branch_cd STRING COMMENT '开户网点',
  medium_no STRING COMMENT '介质号'
) COMMENT '本行账户';

CREATE TABLE dim_channel (
  channel STRING,
  remark  STRING
) COMMENT '渠道接入登记';

CREATE TABLE dim_branch (
  branch_cd   STRING,
  branch_name STRING
) COMMENT '网点';

CREATE TABLE aml_pass_through (
  in_txn_id       STRING,
  acc_no          STRING,
  risk_level      STRING,
  alert_time      TIMESTAMP(3),
  out_amount      DECIMAL(16, 2),
  payee_cnt       BIGINT,
  upstream_txn_id STRING,
  PRIMARY KEY (in_txn_id) NOT ENFORCED
);
