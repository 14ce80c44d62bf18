CREATE TABLE ods.iam_user (
    user_name STRING COMMENT 'Unique among the users that exist today',
    team STRING,
    is_active BOOLEAN,
    boundary_policy STRING COMMENT 'The name of a policy, if the user has a permissions boundary',
    created_on DATE
) USING PARQUET;

CREATE TABLE ods.iam_group_member (group_name STRING, member_type STRING, member_name STRING)
USING PARQUET COMMENT 'As of today';

CREATE TABLE ods.iam_attachment (
    policy_name STRING,
    holder_type STRING,
    holder_name STRING COMMENT 'As on the day of attachment',
    attached_on DATE
) USING PARQUET;

CREATE TABLE ods.directory_log (logged_on DATE, operation STRING, group_name STRING, detail STRING) USING PARQUET;

CREATE TABLE ods.inventory_scan (
    scan_id INT,
    resource_type STRING,
    scanned_on DATE,
    status STRING,
    resources_seen INT
) USING PARQUET;

CREATE TABLE ods.iam_policy_version (
    policy_name STRING,
    version INT,
    is_default BOOLEAN,
    document STRING COMMENT 'JSON'
) USING PARQUET;

CREATE TABLE dim.sensitive_action (action STRING, resource_type STRING) USING PARQUET;

CREATE TABLE dim.cloud_resource (resource STRING, resource_type STRING, tags MAP<STRING, STRING>, scan_id INT) USING PARQUET;

CREATE TABLE ods.iam_access_key (user_name STRING, age_days INT) USING PARQUET;

CREATE TABLE ads.sensitive_access (user_name STRING, action STRING, resource STRING, granted_by STRING) USING PARQUET;

CREATE TABLE ads.user_access_review (user_name STRING, allowed BIGINT, denied BIGINT, out_of_bounds BIGINT) USING PARQUET;
