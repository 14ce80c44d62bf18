CREATE TABLE dwd_trade_flow (
  seq        BIGINT COMMENT '到达顺序',
  biz_line   STRING COMMENT '业务线',
  buyer_id   BIGINT,
  flow_type  STRING COMMENT '支付或退款',
  amount     DECIMAL(12, 2) COMMENT '元，退款也记正数',
  stress_tag STRING COMMENT '压测批次号；真实流量没有批次号',
  trade_ms   BIGINT COMMENT '交易时间，Unix 毫秒',
  trade_time AS TO_TIMESTAMP_LTZ(trade_ms, 3),
  WATERMARK FOR trade_time AS trade_time - INTERVAL '2' MINUTE
) COMMENT '支付与退款流水';

CREATE TABLE dim_biz_target (
  biz_line      STRING,
  target_amount DECIMAL(14, 2)
) COMMENT '各业务线的大促目标';

CREATE TABLE ads_gmv_curve (
  stat_hour  INT,
  biz_line   STRING,
  pay_amount DECIMAL(18, 2),
  net_amount DECIMAL(18, 2),
  buyers     BIGINT,
  PRIMARY KEY (stat_hour, biz_line) NOT ENFORCED
);
