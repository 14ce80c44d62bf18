INSERT INTO ads.connection_check
WITH notice AS (
  SELECT *, row_number() OVER (PARTITION BY flight_no, flight_date ORDER BY published_at DESC) AS age
  FROM ods.schedule_change
), segment AS (
  SELECT b.booking_id, s.pos, s.origin, s.destination, s.flight_date, d.min_connection, o.country = d.country AS domestic,
    o.time_zone AS origin_zone, d.time_zone AS destination_zone,
    coalesce(n.departs, s.departs) AS departs, coalesce(n.arrives, s.arrives) AS arrives
  FROM ods.booking b
  CROSS JOIN UNNEST(b.segments) WITH ORDINALITY AS s (flight_no, flight_date, origin, destination, departs, arrives, pos)
  JOIN dim.airport o ON o.airport = s.origin
  JOIN dim.airport d ON d.airport = s.destination
  LEFT JOIN notice n ON n.flight_no = s.flight_no AND n.flight_date = s.flight_date AND n.age = 1 AND n.kind <> '撤销'
  WHERE b.status = '已出票' AND cardinality(b.segments) > 1
), departed AS (
  SELECT *, to_unixtime(with_timezone(
    date_add('day', IF(departs LIKE '%+1', 1, 0), CAST(CAST(flight_date AS varchar) || ' ' || substr(departs, 1, 5) AS timestamp)),
    origin_zone)) / 60 AS up
  FROM segment
), flown AS (  -- across the date line a flight can land on the day before
  SELECT *, array_min(filter(transform(sequence(-1, 3), days -> to_unixtime(with_timezone(
    date_add('day', days, CAST(CAST(flight_date AS varchar) || ' ' || arrives AS timestamp)), destination_zone)) / 60),
    m -> m > up)) AS down
  FROM departed
), connection AS (
  SELECT booking_id, pos, destination, up, down, CAST(lead(up) OVER w - down AS bigint) AS layover,
    CASE WHEN lead(origin) OVER w <> destination THEN 240
      WHEN domestic AND lead(domestic) OVER w THEN coalesce(element_at(min_connection, '国内'), 60)
      ELSE coalesce(element_at(min_connection, '国际'), 120) END AS needed
  FROM flown WINDOW w AS (PARTITION BY booking_id ORDER BY pos)
)
SELECT booking_id, CAST(max_by(down, pos) - min_by(up, pos) AS bigint),
  filter(array_agg(layover ORDER BY pos), m -> m IS NOT NULL), min_by(destination, pos) FILTER (WHERE layover < needed)
FROM connection
GROUP BY 1;
