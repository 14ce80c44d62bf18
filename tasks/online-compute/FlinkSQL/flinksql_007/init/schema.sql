CREATE TABLE dwd_ad_impression (
  seq         BIGINT COMMENT '到达顺序',
  request_id  STRING,
  slot_no     INT COMMENT '广告位序号',
  campaign_id STRING COMMENT '广告计划',
  show_time   TIMESTAMP(3),
  WATERMARK FOR show_time AS show_time - INTERVAL '30' SECOND
) COMMENT '曝光日志';

CREATE TABLE dwd_ad_click (
  seq        BIGINT COMMENT '到达顺序',
  request_id STRING,
  slot_no    INT,
  price_li   INT COMMENT '点击价格（厘，1 元 = 1000 厘）',
  verdict_cd STRING COMMENT '反作弊判定结果',
  click_time TIMESTAMP(3),
  WATERMARK FOR click_time AS click_time - INTERVAL '30' SECOND
) COMMENT '点击日志';

CREATE TABLE dim_spam_verdict (
  verdict_cd   STRING,
  verdict_name STRING,
  handling     STRING COMMENT '处置方式'
) COMMENT '反作弊判定码表';

CREATE TABLE dim_campaign (
  campaign_id STRING,
  advertiser  STRING
) COMMENT '广告计划';

CREATE TABLE dws_ad_ctr_10min (
  window_start TIMESTAMP(3),
  campaign_id  STRING,
  impressions  BIGINT,
  clicked      BIGINT,
  ctr          DECIMAL(6, 4),
  cost         DECIMAL(14, 3) COMMENT '元',
  PRIMARY KEY (window_start, campaign_id) NOT ENFORCED
);
