CREATE TABLE dwd.user_visit_di (
  user_id BIGINT,
  platform STRING COMMENT '端',
  stay_ms BIGINT COMMENT '本次访问的停留毫秒数'
) PARTITIONED BY (dt STRING) STORED AS ORC;

CREATE TABLE dws.user_active_bitmap_df (
  user_id BIGINT,
  first_date STRING,
  last_date STRING,
  total_days INT,
  bitmap_30d BIGINT,
  days_7d INT
) PARTITIONED BY (dt STRING) STORED AS ORC;
