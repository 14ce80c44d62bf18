CREATE TABLE ods.gate_tap (
  gate_id integer,
  serial_no bigint COMMENT '闸机流水号',
  media_no varchar COMMENT '介质号，十六进制，不区分大小写',
  gate_time timestamp COMMENT '闸机时钟',
  result_code varchar,
  received_at timestamp COMMENT '平台收到的标准时间；闸机在线时即时上传'
);
CREATE TABLE dim.result_code (result_code varchar, meaning varchar, gate_opened boolean COMMENT '是否放行');
CREATE TABLE dim.gate (gate_id integer, station varchar, direction varchar);
CREATE TABLE dim.gate_clock (
  gate_id integer,
  from_serial bigint COMMENT '自该流水号起（含）适用，直到该闸机的下一条记录',
  fast_seconds integer COMMENT '闸机时钟比标准时间快多少秒'
);
CREATE TABLE dim.account (account_id bigint, media array(varchar) COMMENT '名下的介质号');
CREATE TABLE dim.transfer_pair (station_a varchar, station_b varchar);
CREATE TABLE dim.station_distance (station_a varchar, station_b varchar, meters integer COMMENT '两站间直达的里程');
CREATE TABLE dim.fare_band (up_to_km integer COMMENT '里程上限，含；空为不设上限', fare_yuan integer);
CREATE TABLE dim.line (line_name varchar, opened date);
CREATE TABLE dwd.metro_journey (
  account_id bigint, start_at timestamp, from_station varchar, to_station varchar, ride_cnt bigint, fare_fen bigint,
  paid_fen bigint
);
