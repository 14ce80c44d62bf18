CREATE TABLE ods.hdfs_fsimage (
  path STRING,
  permission STRING COMMENT '同 ls -l，目录以 d 开头',
  replication INT COMMENT '副本数',
  file_size BIGINT COMMENT '单副本字节数'
) STORED AS ORC;

CREATE TABLE dim.compaction_exempt (
  db_name STRING,
  table_name STRING,
  reason STRING
) STORED AS ORC;

CREATE TABLE dim.hdfs_quota (
  db_name STRING,
  name_quota BIGINT COMMENT '文件数配额'
) STORED AS ORC;

CREATE TABLE ads.small_file_candidate (
  db_name STRING,
  table_name STRING,
  file_cnt BIGINT,
  small_cnt BIGINT,
  saved_cnt BIGINT
) STORED AS ORC;
