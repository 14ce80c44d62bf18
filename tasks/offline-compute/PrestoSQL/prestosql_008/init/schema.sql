CREATE TABLE ods.auction (
  auction_id bigint,
  slot_id integer,
  city varchar,
  auction_date date,
  bids array(row(dsp varchar, advertiser_id bigint, price bigint, currency varchar, latency_ms integer, categories array(varchar)))
    COMMENT 'price 以该币种的最小单位计（分、美分、日元）；categories 为素材类目，可能没有'
);
CREATE TABLE dim.ad_slot (
  slot_id integer,
  timeout_ms integer COMMENT '响应时限',
  floor_fen bigint COMMENT '默认底价',
  city_floor_fen map(varchar, bigint) COMMENT '分城市底价',
  blocked array(varchar) COMMENT '屏蔽的类目，可能没有'
);
CREATE TABLE dim.fx_rate (
  currency varchar, rate_date date, minor_units bigint COMMENT '报价基数：多少个最小单位', cny_fen bigint COMMENT '折合人民币多少分'
);
CREATE TABLE dim.dsp (dsp varchar, contact varchar);
CREATE TABLE ads.dsp_settlement (slot_id integer, dsp varchar, win_cnt bigint, floor_win_cnt bigint, amount_fen bigint);
