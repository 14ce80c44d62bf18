CREATE TABLE dwd_live_gift (
  seq        BIGINT COMMENT '到达顺序',
  room_id    INT,
  anchor_id  BIGINT COMMENT '主播的用户 ID',
  channel    STRING COMMENT '频道',
  sender_id  BIGINT COMMENT '送礼人的用户 ID',
  gift_name  STRING,
  unit_coins INT COMMENT '礼物单价（金币），免费礼物也有标价',
  combo_cnt  INT COMMENT '连击个数；单发的一个礼物不上报此字段',
  pay_source STRING COMMENT '余额、快捷支付（均为付费）或背包',
  send_time  TIMESTAMP(3),
  WATERMARK FOR send_time AS send_time - INTERVAL '15' SECOND
) COMMENT '直播送礼流水';

CREATE TABLE dim_live_room (
  room_id   INT,
  room_name STRING
) COMMENT '直播间';

CREATE TABLE ads_room_gift_top3 (
  window_start TIMESTAMP(3),
  channel      STRING,
  rank_no      BIGINT,
  room_id      INT,
  coins        BIGINT,
  senders      BIGINT,
  PRIMARY KEY (window_start, channel, rank_no) NOT ENFORCED
);
