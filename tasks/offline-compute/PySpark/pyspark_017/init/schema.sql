CREATE TABLE ods.ci_job (
    job_id BIGINT,
    commit_sha STRING,
    platform STRING,
    conclusion STRING,
    report ARRAY<STRUCT<suite: STRING, cases: ARRAY<STRUCT<name: STRING, outcome: STRING>>>> COMMENT 'Null if the build failed'
) USING PARQUET;

CREATE TABLE ods.git_commit (commit_sha STRING, author STRING) USING PARQUET;

CREATE TABLE ads.flaky_test (
    suite STRING,
    test STRING,
    commits_run BIGINT,
    commits_flaked BIGINT,
    flake_rate DOUBLE
) USING PARQUET;
