CREATE TABLE ods_host_cpu (
  seq         BIGINT COMMENT '到达顺序',
  host_id     STRING,
  cpu_value   DOUBLE COMMENT 'CPU 读数',
  cpu_unit    STRING COMMENT '读数单位：percent 为 0 到 100，ratio 为 0 到 1',
  sample_time TIMESTAMP(3),
  WATERMARK FOR sample_time AS sample_time - INTERVAL '5' SECOND
) COMMENT '主机探针上报；水位线是按秒级告警作业的需要设的';

CREATE TABLE dim_host (
  host_id      STRING,
  cluster_name STRING,
  cores        INT,
  is_current   BOOLEAN COMMENT '是否当前记录'
) COMMENT 'CMDB 主机表，保留变更历史';

CREATE TABLE dim_cluster_owner (
  cluster_name STRING,
  owner_team   STRING
) COMMENT '集群归属';

CREATE TABLE dws_cluster_cpu_5min (
  window_start TIMESTAMP(3),
  cluster_name STRING,
  hosts        BIGINT,
  used_cores   DECIMAL(10, 2),
  cpu_pct      DECIMAL(5, 2),
  PRIMARY KEY (window_start, cluster_name) NOT ENFORCED
);
