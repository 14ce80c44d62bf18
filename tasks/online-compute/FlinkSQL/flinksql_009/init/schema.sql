CREATE TABLE dwd_card_txn (
  seq       BIGINT COMMENT '到达顺序',
  txn_id    STRING,
  card_no   STRING,
  txn_type  STRING COMMENT '交易类型',
  resp_code STRING COMMENT '授权应答码，00 为成功',
  amount    DECIMAL(12, 2) COMMENT '元',
  city      STRING COMMENT '受理城市',
  txn_time  TIMESTAMP(3),
  WATERMARK FOR txn_time AS txn_time - INTERVAL '60' SECOND
) COMMENT '银行卡授权流水';

CREATE TABLE dim_card_whitelist (
  card_no     STRING,
  exempt_rule STRING COMMENT '豁免的规则'
) COMMENT '规则豁免登记，一卡一规则一行';

CREATE TABLE dim_card (
  card_no    STRING,
  card_level STRING
) COMMENT '卡片';

CREATE TABLE risk_card_velocity (
  txn_id       STRING,
  card_no      STRING,
  txn_cnt_10m  BIGINT,
  amount_10m   DECIMAL(18, 2),
  city_cnt_10m BIGINT,
  hit_rule     STRING,
  PRIMARY KEY (txn_id) NOT ENFORCED
);
