CREATE TABLE ods_port_counter (
  seq         BIGINT COMMENT '到达顺序',
  device_name STRING,
  port_name   STRING,
  out_octets  BIGINT COMMENT '出方向累计字节数；轮询超时为空',
  uptime_sec  BIGINT COMMENT '设备运行时长（秒）；轮询超时为空',
  poll_time   TIMESTAMP(3),
  WATERMARK FOR poll_time AS poll_time - INTERVAL '90' SECOND
) COMMENT 'SNMP 轮询结果';

CREATE TABLE dim_port (
  device_name STRING,
  port_name   STRING,
  port_usage  STRING COMMENT '用途'
) COMMENT '端口台账';

CREATE TABLE dim_device (
  device_name STRING,
  idc_name    STRING
) COMMENT '设备所在机房';

CREATE TABLE dws_port_traffic_15min (
  window_start TIMESTAMP(3),
  device_name  STRING,
  port_name    STRING,
  out_bytes    BIGINT,
  reboots      BIGINT,
  peak_mbps    DECIMAL(10, 2),
  PRIMARY KEY (window_start, device_name, port_name) NOT ENFORCED
);
