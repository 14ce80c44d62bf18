CREATE TABLE dwd_class_signal (
  seq         BIGINT COMMENT '到达顺序',
  device_id   STRING,
  user_id     INT,
  class_id    STRING,
  signal_type STRING COMMENT '进入、心跳（观看期间每分钟一次）、离开',
  player      STRING COMMENT '播放器及版本',
  ext         STRING COMMENT '播放器附带的信息，JSON',
  signal_time TIMESTAMP(3),
  WATERMARK FOR signal_time AS signal_time - INTERVAL '2' MINUTE
) COMMENT '播放器信号，精确到秒';

CREATE TABLE dim_class (
  class_id   STRING,
  class_name STRING,
  begin_time TIMESTAMP(3),
  end_time   TIMESTAMP(3)
) COMMENT '课表';

CREATE TABLE dim_class_staff (
  class_id   STRING,
  user_id    INT,
  staff_role STRING
) COMMENT '每节课的工作人员，一人可兼多职';

CREATE TABLE dim_student (
  user_id     INT,
  grade_name  STRING,
  merged_into INT COMMENT '并入了哪个账号，没有则为空；原账号仍可登录'
) COMMENT '学员账号';

CREATE TABLE dws_class_online_1min (
  class_id     STRING,
  stat_minute  TIMESTAMP(3),
  online_users BIGINT,
  PRIMARY KEY (class_id, stat_minute) NOT ENFORCED
);

CREATE TABLE ads_class_summary (
  class_id      STRING,
  peak_users    BIGINT,
  peak_minute   TIMESTAMP(3),
  viewers       BIGINT,
  watch_seconds BIGINT,
  finishers     BIGINT,
  PRIMARY KEY (class_id) NOT ENFORCED
);
