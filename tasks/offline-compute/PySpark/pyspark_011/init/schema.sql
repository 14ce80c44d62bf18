CREATE TABLE dim.video (
    video_id INT,
    title STRING,
    author_id BIGINT,
    duration_s INT,
    chapters ARRAY<STRUCT<title: STRING, start_s: INT>> COMMENT 'In the order in which the author added them'
) USING PARQUET;

CREATE TABLE ods.player_beacon (
    beacon_id BIGINT,
    user_id BIGINT,
    video_id INT,
    device STRING,
    stretches ARRAY<STRUCT<from_ms: BIGINT, to_ms: BIGINT, speed: DOUBLE>> COMMENT 'Speed is null at normal speed'
) USING PARQUET;

CREATE TABLE ods.video_comment (video_id INT, user_id BIGINT, position_s INT) USING PARQUET;

CREATE TABLE dws.chapter_reach (
    video_id INT,
    chapter_no INT,
    title STRING,
    viewers BIGINT,
    completers BIGINT,
    covered_ms BIGINT
) USING PARQUET;
