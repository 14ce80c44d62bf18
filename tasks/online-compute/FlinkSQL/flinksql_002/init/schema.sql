CREATE TABLE ods_order_binlog (
  seq        BIGINT COMMENT '到达顺序',
  op_type    STRING COMMENT 'I 新增，U 更新，D 删除',
  order_id   BIGINT,
  row_ver    INT COMMENT '订单内递增的版本号',
  shop_id    STRING,
  status_cd  INT COMMENT '见 dim_order_status',
  amount_fen BIGINT COMMENT '订单金额（分）',
  sync_time  TIMESTAMP(3) COMMENT '同步工具发出消息的时间',
  WATERMARK FOR sync_time AS sync_time
) COMMENT '订单表变更流';

CREATE TABLE dim_order_status (
  status_cd   INT,
  status_name STRING,
  is_deal     STRING COMMENT '是否计入成交'
) COMMENT '订单状态码表';

CREATE TABLE dim_shop (
  shop_id   STRING,
  shop_name STRING
) COMMENT '店铺';

CREATE TABLE ads_shop_paid_rt (
  shop_id     STRING,
  live_orders BIGINT,
  paid_orders BIGINT,
  paid_amount DECIMAL(18, 2) COMMENT '元',
  PRIMARY KEY (shop_id) NOT ENFORCED
);
