CREATE TABLE ods.ride_di (
  ride_id bigint,
  city_id integer,
  rider_id bigint,
  bike_type varchar,
  started_at timestamp COMMENT 'UTC',
  ended_at timestamp COMMENT 'UTC',
  dt varchar COMMENT 'UTC date of ended_at'
) WITH (partitioned_by = ARRAY['dt']);
CREATE TABLE dim.city (city_id integer, city varchar, time_zone varchar, standard_offset_minutes integer);
CREATE TABLE dim.staff_rider (rider_id bigint COMMENT 'null until the employee opens an account', employee varchar);
CREATE TABLE dws.city_rides_1d (
  city varchar, ride_cnt bigint, member_cnt bigint, rides_by_bike map(varchar, bigint), dt varchar COMMENT 'local day'
) WITH (partitioned_by = ARRAY['dt']);
