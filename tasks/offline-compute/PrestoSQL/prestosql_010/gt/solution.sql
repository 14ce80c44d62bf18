INSERT INTO dwd.metro_journey
WITH recorded AS (
  SELECT t.gate_id, t.serial_no, t.result_code, upper(t.media_no) AS medium, min(t.received_at) AS received_at,
    date_add('second', -coalesce(max_by(c.fast_seconds, c.from_serial), 0), t.gate_time) AS ts
  FROM ods.gate_tap t
  LEFT JOIN dim.gate_clock c ON c.gate_id = t.gate_id AND c.from_serial <= t.serial_no
  GROUP BY t.gate_id, t.serial_no, t.result_code, t.media_no, t.gate_time
), checked AS (  -- an online tap arrives within seconds, so it shows the hours by which its gate's clock is still fast
  SELECT t.*, r.gate_opened,
    last_value(IF(r.meaning <> '离线放行', CAST(round(date_diff('second', received_at, ts) / 3600e0) AS bigint)))
      IGNORE NULLS OVER (PARTITION BY gate_id ORDER BY serial_no) AS fast_hours
  FROM recorded t JOIN dim.result_code r ON r.result_code = t.result_code
), passage AS (
  SELECT gate_id, medium, date_add('hour', -coalesce(fast_hours, 0), ts) AS ts FROM checked WHERE gate_opened
), tap AS (
  SELECT a.account_id, p.ts, g.station, g.direction = '进站' AS entering, x.pairs
  FROM passage p
  JOIN dim.gate g ON g.gate_id = p.gate_id
  JOIN (SELECT DISTINCT account_id, upper(m) AS medium FROM dim.account CROSS JOIN UNNEST(media) AS u (m)) a
    ON a.medium = p.medium
  CROSS JOIN (
    SELECT flatten(array_agg(ARRAY[station_a || '>' || station_b, station_b || '>' || station_a])) AS pairs
    FROM dim.transfer_pair
  ) x
), journey AS (
  SELECT * FROM tap MATCH_RECOGNIZE (
    PARTITION BY account_id ORDER BY ts
    MEASURES FIRST(ts) AS start_at, LAST(ts) AS end_at, count(leave.ts) AS rides,
      IF(FIRST(entering), FIRST(station)) AS from_station, IF(NOT LAST(entering), LAST(station)) AS to_station
    PATTERN (board leave (change leave)* | lone)
    DEFINE board AS entering,
      leave AS NOT entering AND ts <= PREV(ts) + INTERVAL '240' MINUTE,
      change AS entering AND ts <= PREV(ts) + INTERVAL '30' MINUTE AND contains(pairs, PREV(station) || '>' || station)
  )
), network AS (
  SELECT array_agg(DISTINCT a.station) AS stations,
    map_agg(ARRAY[a.station, b.station], IF(a.station = b.station, 0, coalesce(d.meters, 100000000))) AS direct
  FROM (SELECT DISTINCT station FROM dim.gate) a
  CROSS JOIN (SELECT DISTINCT station FROM dim.gate) b
  LEFT JOIN dim.station_distance d ON (a.station, b.station) IN ((d.station_a, d.station_b), (d.station_b, d.station_a))
), route AS (  -- Floyd-Warshall
  SELECT ends[1] AS station_a, ends[2] AS station_b, meters
  FROM network
  CROSS JOIN UNNEST(reduce(stations, direct,
    (best, via) -> transform_values(best, (k, m) -> least(m, best[ARRAY[k[1], via]] + best[ARRAY[via, k[2]]])),
    best -> best)) AS r (ends, meters)
), priced AS (
  SELECT account_id, start_at, from_station, to_station, rides, date(start_at - INTERVAL '4' HOUR) AS day,
    CASE WHEN rides = 0 THEN 1000
      WHEN from_station = to_station AND end_at <= start_at + INTERVAL '10' MINUTE THEN 0
      ELSE 100 * min_by(b.fare_yuan, coalesce(b.up_to_km, 1000000)) END AS fare
  FROM journey j
  LEFT JOIN route d ON d.station_a = from_station AND d.station_b = to_station
  JOIN dim.fare_band b ON b.up_to_km IS NULL OR coalesce(d.meters, 0) <= b.up_to_km * 1000
  GROUP BY account_id, start_at, end_at, from_station, to_station, rides
), so_far AS (
  SELECT *, array_agg(ARRAY[day_of_month(day), IF(rides = 0, 0, fare)])
    OVER (PARTITION BY account_id, date_trunc('month', day) ORDER BY start_at) AS fares
  FROM priced
)
SELECT account_id, start_at, from_station, to_station, rides, fare,
  IF(rides = 0, fare, reduce(
    fares,
    CAST(ROW(0, 0, 0, 0) AS row(day bigint, today bigint, total bigint, paid bigint)),
    (s, f) -> transform(
      ARRAY[least(
        f[2] * CASE WHEN s.total >= 30000 THEN 10 WHEN s.total >= 15000 THEN 5 WHEN s.total >= 10000 THEN 8 ELSE 10 END / 10,
        1800 - IF(s.day = f[1], s.today, 0))],
      paid -> CAST(ROW(f[1], IF(s.day = f[1], s.today, 0) + paid, s.total + paid, paid)
        AS row(day bigint, today bigint, total bigint, paid bigint)))[1],
    s -> s.paid))
FROM so_far;
