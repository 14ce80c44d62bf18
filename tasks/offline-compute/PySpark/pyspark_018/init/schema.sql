CREATE TABLE ods.overseas_order (
    order_id BIGINT,
    site STRING COMMENT '站点',
    currency STRING,
    amount_minor BIGINT COMMENT '金额，以该币种的最小单位计',
    paid_at TIMESTAMP COMMENT 'UTC',
    refunds ARRAY<STRUCT<amount_minor: BIGINT, status: STRING, refunded_at: TIMESTAMP>> COMMENT '退款，单位和时区同订单'
) USING PARQUET;

CREATE TABLE ods.fx_rate (
    currency STRING,
    quote_units INT COMMENT '报价单位',
    cny DECIMAL(10, 4) COMMENT '每 quote_units 个外币折合的人民币元',
    published_at TIMESTAMP COMMENT '发布时刻，北京时间',
    is_void BOOLEAN COMMENT '是否作废'
) USING PARQUET;

CREATE TABLE dim.currency (currency STRING, currency_name STRING, decimals INT COMMENT '小数位数') USING PARQUET;

CREATE TABLE dim.site_manager (site STRING, manager STRING) USING PARQUET;

CREATE TABLE dws.site_revenue_cny (
    site STRING,
    biz_month STRING,
    orders BIGINT,
    paid_cny DECIMAL(16, 2),
    refund_cny DECIMAL(16, 2)
) USING PARQUET;
