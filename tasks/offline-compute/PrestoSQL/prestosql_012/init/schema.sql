CREATE TABLE ods.booking (
  booking_id bigint,
  status varchar,
  segments array(row(flight_no varchar, flight_date date, origin varchar, destination varchar, departs varchar, arrives varchar))
    COMMENT '按行程顺序；flight_date 是原定起飞的当地日期'
);
CREATE TABLE ods.schedule_change (
  flight_no varchar,
  flight_date date,
  published_at timestamp,
  kind varchar,
  departs varchar COMMENT '新的起飞时刻；+1 表示在航班日期的次日',
  arrives varchar COMMENT '新的到达时刻'
);
CREATE TABLE dim.airport (
  airport varchar, country varchar, time_zone varchar, min_connection map(varchar, integer) COMMENT '最短衔接时间，分钟'
);
CREATE TABLE dim.airline (code varchar, name varchar);
CREATE TABLE ads.connection_check (
  booking_id bigint, total_minutes bigint, layover_minutes array(bigint), first_short_airport varchar
);
