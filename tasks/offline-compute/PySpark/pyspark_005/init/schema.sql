CREATE TABLE ods.shop_order (
    order_id BIGINT,
    user_id BIGINT,
    ordered_at TIMESTAMP COMMENT 'UTC',
    status STRING,
    amount_cents BIGINT,
    refunds ARRAY<STRUCT<reason: STRING, cents: BIGINT>>,
    storefront STRING
) USING PARQUET;

CREATE TABLE ods.ad_touch (
    touch_id BIGINT,
    cookie_id STRING,
    campaign_id INT,
    touch_type STRING,
    touched_at TIMESTAMP,
    is_invalid BOOLEAN COMMENT 'Set by the traffic filter; null if it has not looked at the touch',
    collector STRING COMMENT 'pixel, which runs on the servers of the shop and shares their clock, or its successor edge'
) USING PARQUET;

CREATE TABLE ods.finance_daily_revenue (
    order_date DATE,
    net_cents BIGINT COMMENT 'Revenue of the orders placed that day, after all their refunds'
) USING PARQUET;

CREATE TABLE ods.cookie_login (cookie_id STRING, user_id BIGINT, logged_in_at TIMESTAMP COMMENT 'UTC') USING PARQUET;

CREATE TABLE dim.campaign_channel (
    campaign_id INT,
    channel STRING,
    effective_from DATE COMMENT 'In force from this day until the next row of the campaign'
) USING PARQUET;

CREATE TABLE dim.campaign_owner (campaign_id INT, agency STRING) USING PARQUET;

CREATE TABLE dwd.order_attribution (order_id BIGINT, campaign_id INT, steps BIGINT, credit_cents BIGINT) USING PARQUET;

CREATE TABLE ads.channel_revenue (channel STRING, orders BIGINT, credit_cents BIGINT) USING PARQUET;
