CREATE TABLE dws.video_play_1d (
  video_id BIGINT,
  play_date STRING,
  batch_no INT,
  play_cnt BIGINT,
  cheat_cnt BIGINT
) COMMENT '视频发布以来的每日播放' STORED AS ORC;

CREATE TABLE dim.video (
  video_id BIGINT,
  author_id BIGINT,
  category STRING,
  partners MAP<STRING,INT> COMMENT '合作者的 creator_id 到分成百分比',
  removed_date STRING,
  removed_reason STRING
) STORED AS PARQUET;

CREATE TABLE ods.video_edit_log (
  video_id BIGINT,
  edit_date STRING,
  edit_type STRING,
  detail STRING COMMENT 'JSON'
) STORED AS ORC;

CREATE TABLE dim.incentive_tier (
  category STRING,
  above_plays BIGINT COMMENT '累计播放超出此数的部分适用本档，直到下一档',
  fen_per_1k INT COMMENT '每千次有效播放的单价，不足千次按比例'
) STORED AS ORC;

CREATE TABLE dim.creator (
  creator_id BIGINT,
  nickname STRING,
  verified_time STRING COMMENT '实名认证完成时间'
) STORED AS ORC;

CREATE TABLE dws.creator_settlement_mi (
  creator_id BIGINT,
  opening_fen BIGINT,
  earned_fen BIGINT,
  clawback_fen BIGINT,
  paid_fen BIGINT,
  closing_fen BIGINT
) PARTITIONED BY (month STRING) STORED AS ORC;
