CREATE TABLE ods.customer (
    customer_id BIGINT,
    full_name STRING,
    id_card STRING COMMENT '身份证号，人工录入',
    contacts ARRAY<STRUCT<kind: STRING, value: STRING>> COMMENT '联系方式，按客户填写的顺序'
) USING PARQUET;

CREATE TABLE ods.consent_log (
    customer_id BIGINT,
    purpose STRING COMMENT '授权用途',
    decision STRING,
    decided_at TIMESTAMP COMMENT '已是业务时区'
) USING PARQUET;

CREATE TABLE dim.province (code STRING COMMENT '行政区划代码，六位', province STRING) USING PARQUET;

CREATE TABLE share.delivery_log (recipient STRING COMMENT '接收方', delivered_on DATE) USING PARQUET;
