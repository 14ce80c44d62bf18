CREATE TABLE ods.points_txn (
    txn_id BIGINT,
    member_id BIGINT COMMENT '发生时所持卡的会员号',
    txn_type STRING COMMENT '流水类型',
    points BIGINT COMMENT '积分变动，增加为正，减少为负',
    rule_code STRING COMMENT '发放规则',
    ref_txn_id BIGINT COMMENT '关联的原流水',
    occurred_at TIMESTAMP COMMENT '发生时间，已是业务时区'
) USING PARQUET;

CREATE TABLE dim.points_rule (rule_code STRING, rule_name STRING, valid_days INT) USING PARQUET;

CREATE TABLE ods.member_notice (published_on DATE, content STRING COMMENT '会员公告') USING PARQUET;

CREATE TABLE ods.service_ticket (
    member_id BIGINT,
    subject STRING COMMENT '客服工单事项',
    related_member_id BIGINT,
    handled_at TIMESTAMP
) USING PARQUET;

CREATE TABLE dim.points_gift (gift_name STRING COMMENT '兑换礼品', price_points INT) USING PARQUET;

CREATE TABLE dws.points_lot_balance (
    lot_id BIGINT,
    member_id BIGINT,
    granted BIGINT,
    spent BIGINT,
    clawed_back BIGINT,
    expired BIGINT,
    remaining BIGINT
) USING PARQUET;

CREATE TABLE dws.points_rejected_spend (txn_id BIGINT, member_id BIGINT, shortfall BIGINT) USING PARQUET;
