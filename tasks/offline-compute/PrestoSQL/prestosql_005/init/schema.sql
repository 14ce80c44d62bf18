CREATE TABLE ods.sku_price_log (
  log_id bigint COMMENT '按提交顺序递增',
  sku_id bigint,
  price_type integer,
  price decimal(10, 2) COMMENT '元',
  effective_at timestamp COMMENT '生效时间，可预约，也可补录',
  audit_status varchar COMMENT '审核结果'
);
CREATE TABLE dim.price_type (price_type integer, type_name varchar, is_public boolean COMMENT '是否公开售价；后生效的公开售价取代之前的，不分类型');
CREATE TABLE dim.sku (sku_id bigint, category varchar);
CREATE TABLE ads.fake_discount (
  sku_id bigint, rise_at timestamp, cut_at timestamp, base_fen bigint, peak_fen bigint, final_fen bigint,
  price_path array(bigint)
);
