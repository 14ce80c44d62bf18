CREATE TABLE ods.port_traffic (
  port_id integer,
  collector varchar,
  first_stamp timestamp COMMENT '数组第一个采样的时间戳，按采集器的时钟；之后每 5 分钟一个',
  in_values array(bigint),
  out_values array(bigint),
  uploaded_at timestamp
);
CREATE TABLE dim.collector (
  collector varchar, priority integer COMMENT '1 最高', time_zone varchar, unit varchar, stamp_at varchar COMMENT '时间戳打在采样区间的哪一端'
);
CREATE TABLE dim.port (
  port_id integer COMMENT '网管编号',
  device varchar COMMENT '设备名，全网不重名',
  if_name varchar COMMENT '接口名，同一台设备上不重名',
  speed varchar COMMENT '端口速率，bit/s',
  lag_port_id integer COMMENT '所属聚合口',
  numbered_on date COMMENT '编号日期'
);
CREATE TABLE dim.port_binding (
  contract_id bigint, port_id integer, bound_at timestamp COMMENT '北京时间，含', unbound_at timestamp COMMENT '北京时间，不含；空为至今'
);
CREATE TABLE dim.contract (
  contract_id bigint,
  method varchar COMMENT '计费方式',
  first_day date COMMENT '首个服务日',
  last_day date COMMENT '最后一个服务日；空为长期',
  commit_mbps bigint COMMENT '保底带宽',
  tiers map(bigint, bigint) COMMENT '阶梯价：超过多少 Mbps 的部分 -> 每 Mbps 每月多少分'
);
CREATE TABLE dim.rack (rack_id integer, room varchar);
CREATE TABLE ads.bandwidth_bill (
  contract_id bigint, service_days bigint, measured_mbps bigint, amount_fen bigint, status varchar, month varchar
) WITH (partitioned_by = ARRAY['month']);
