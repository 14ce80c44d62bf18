DELETE FROM dws.city_rides_1d WHERE dt = '${bizdate}';

INSERT INTO dws.city_rides_1d
SELECT c.city, count(*), count(DISTINCT r.rider_id), histogram(r.bike_type), '${bizdate}'
FROM ods.ride_di r
JOIN dim.city c ON c.city_id = r.city_id
WHERE r.dt >= CAST(DATE '${bizdate}' - INTERVAL '1' DAY AS varchar)
  AND date(at_timezone(with_timezone(r.started_at, 'UTC'), c.time_zone)) = DATE '${bizdate}'
  AND r.ended_at >= r.started_at + INTERVAL '60' SECOND
  AND NOT EXISTS (SELECT 1 FROM dim.staff_rider s WHERE s.rider_id = r.rider_id)
GROUP BY 1;
