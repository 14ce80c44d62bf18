CREATE TABLE ods.login_attempt (
    attempt_id BIGINT,
    account STRING,
    attempted_at TIMESTAMP,
    peer_ip STRING COMMENT 'TCP 对端地址',
    forwarded_for STRING COMMENT 'X-Forwarded-For 请求头原文',
    result STRING COMMENT '登录结果'
) USING PARQUET;

CREATE TABLE dim.trusted_proxy (cidr STRING, purpose STRING COMMENT '用途') USING PARQUET;

CREATE TABLE dim.threat_intel (
    cidr STRING COMMENT '网段；单个地址不带前缀长度',
    label STRING COMMENT '标签',
    valid_from TIMESTAMP COMMENT '生效时刻',
    valid_to TIMESTAMP COMMENT '失效时刻，空表示仍有效'
) USING PARQUET;

CREATE TABLE dim.account_profile (account STRING, department STRING) USING PARQUET;

CREATE TABLE ads.risky_login (account STRING, label STRING, attempts BIGINT, successes BIGINT, source_ips BIGINT) USING PARQUET;
