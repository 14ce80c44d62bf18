CREATE TABLE ods.meta_table (
  table_id INT,
  db_name STRING,
  table_name STRING,
  table_type STRING,
  owner STRING COMMENT '负责人',
  params MAP<STRING,STRING> COMMENT '表参数'
) STORED AS PARQUET;

CREATE TABLE ods.meta_partition (
  table_id INT,
  part_name STRING,
  total_size BIGINT COMMENT '写入引擎上报的单副本字节数'
) STORED AS ORC;

CREATE TABLE ods.fsimage_file (
  path STRING,
  file_size BIGINT COMMENT '单副本字节数'
) COMMENT '业务日期的 HDFS 文件清单' STORED AS ORC;

CREATE TABLE dim.db_lifecycle (
  db_name STRING,
  ttl_days INT COMMENT 'NULL 表示未配置，下同',
  min_days INT,
  keep_month_end BOOLEAN
) STORED AS ORC;

CREATE TABLE dim.legal_hold (
  table_id INT,
  from_date STRING COMMENT '冻结的数据日期起，含',
  to_date STRING COMMENT '冻结的数据日期止，含；NULL 表示不设上限',
  released_on STRING COMMENT '解除日期'
) STORED AS ORC;

CREATE TABLE dwd.table_read_log (
  table_id INT,
  account STRING,
  query_date STRING,
  read_from STRING COMMENT '查询条件里的数据日期下限，含；NULL 表示没写下限',
  read_to STRING COMMENT '查询条件里的数据日期上限，含；NULL 表示没写上限'
) STORED AS ORC;

CREATE TABLE dws.partition_lifecycle (
  table_id INT,
  part_name STRING,
  data_date STRING COMMENT 'yyyy-MM-dd，没有则为 NULL',
  decision STRING
) STORED AS ORC;

CREATE TABLE ads.owner_reclaim (
  owner STRING,
  table_cnt BIGINT,
  partition_cnt BIGINT,
  reclaim_bytes BIGINT
) STORED AS ORC;
