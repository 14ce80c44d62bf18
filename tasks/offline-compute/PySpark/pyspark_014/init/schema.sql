CREATE TABLE ods.ad_click (
    click_id BIGINT,
    plan_id INT COMMENT '推广计划',
    device_id STRING COMMENT '设备号，取不到时为空或空串',
    bid_fen BIGINT COMMENT '出价，分',
    clicked_at TIMESTAMP COMMENT 'UTC'
) USING PARQUET;

CREATE TABLE ods.plan_budget_log (
    plan_id INT,
    budget_yuan INT COMMENT '日预算，元',
    set_at TIMESTAMP COMMENT '设置时刻，UTC'
) USING PARQUET;

CREATE TABLE dim.ad_plan (plan_id INT, advertiser STRING COMMENT '广告主') USING PARQUET;

CREATE TABLE dws.plan_charge_daily (
    plan_id INT,
    charge_date DATE,
    valid_clicks BIGINT,
    charged_fen BIGINT,
    waived_fen BIGINT
) USING PARQUET;
