CREATE TABLE ods_rack_temp (
  seq          BIGINT COMMENT '到达顺序',
  room_name    STRING COMMENT '机房',
  rack_id      STRING COMMENT '机柜，全局唯一',
  firmware     STRING COMMENT '传感器固件版本',
  sample_no    INT COMMENT '传感器自己的采样计数',
  temp_value   DECIMAL(5, 1),
  temp_unit    STRING COMMENT 'C 摄氏度，F 华氏度',
  self_check   STRING COMMENT '传感器自检结果；老型号没有自检，为空，视为通过',
  collect_time TIMESTAMP(3),
  WATERMARK FOR collect_time AS collect_time - INTERVAL '3' MINUTE
) COMMENT '机柜进风温度';

CREATE TABLE ods_room_threshold (
  seq          BIGINT COMMENT '到达顺序',
  room_name    STRING,
  alarm_line   DECIMAL(4, 1) COMMENT '告警线（摄氏度）',
  recover_line DECIMAL(4, 1) COMMENT '恢复线（摄氏度）',
  effect_time  TIMESTAMP(3) COMMENT '生效时刻',
  WATERMARK FOR effect_time AS effect_time - INTERVAL '3' MINUTE
) COMMENT '阈值变更流';

CREATE TABLE ops_change_log (
  change_no STRING,
  summary   STRING
) COMMENT '动环系统变更记录';

CREATE TABLE dim_room (
  room_name STRING,
  city      STRING
) COMMENT '机房台账，含尚未启用的';

CREATE TABLE dwd_rack_overheat (
  rack_id      STRING,
  fire_time    TIMESTAMP(3),
  start_time   TIMESTAMP(3),
  recover_time TIMESTAMP(3),
  peak_celsius DECIMAL(4, 1),
  is_flap      BOOLEAN,
  PRIMARY KEY (rack_id, fire_time) NOT ENFORCED
);

CREATE TABLE ads_room_overheat (
  room_name      STRING,
  alerts         BIGINT,
  open_alerts    BIGINT,
  cluster_alerts BIGINT,
  PRIMARY KEY (room_name) NOT ENFORCED
);
