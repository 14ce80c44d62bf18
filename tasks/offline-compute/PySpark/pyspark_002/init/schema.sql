CREATE TABLE ods.survey_response (
    response_id BIGINT,
    survey_id STRING,
    user_id BIGINT,
    status STRING COMMENT '答卷状态',
    saved_at TIMESTAMP COMMENT '提交或保存的时间',
    answers MAP<STRING, ARRAY<STRING>> COMMENT '题号 -> 前端上报的选项编码'
) USING PARQUET;

CREATE TABLE dim.survey_option (
    survey_id STRING,
    question_no STRING COMMENT '题号',
    question_title STRING,
    option_code STRING,
    option_name STRING
) USING PARQUET;

CREATE TABLE dim.member (user_id BIGINT, city_tier STRING COMMENT '城市等级', is_staff BOOLEAN COMMENT '是否内部员工') USING PARQUET;

CREATE TABLE ods.survey_invite (survey_id STRING, user_id BIGINT, channel STRING COMMENT '邀请渠道') USING PARQUET;

CREATE TABLE ads.churn_reason_by_tier (
    option_code STRING,
    option_name STRING,
    tier1_users BIGINT,
    tier2_users BIGINT,
    other_users BIGINT
) USING PARQUET;
