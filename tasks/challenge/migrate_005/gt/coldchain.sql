CREATE TEMP TABLE points AS
WITH latest AS (FROM probe WHERE celsius > -99 QUALIFY row_number() OVER (PARTITION BY trip_id, read_at ORDER BY probe_id DESC) = 1),
near AS (SELECT *, lag(celsius) OVER w AS a, lead(celsius, 1, celsius) OVER w AS b FROM latest WINDOW w AS (PARTITION BY trip_id ORDER BY read_at))
SELECT trip_id, read_at, depart_at, arrive_at, least(celsius - a, celsius - b) > 6 OR greatest(celsius - a, celsius - b) < -6 AS spike,
       IF(spike, round((a + b) * 0.5, 1), celsius) AS c
FROM near JOIN trip USING (trip_id) WHERE in_month(depart_at) AND c IS NOT NULL;

CREATE TEMP TABLE watched AS
SELECT *, row_number() OVER w AS n, mins(lag(read_at) OVER w, read_at) AS gap
FROM points WHERE read_at >= depart_at + INTERVAL 20 MINUTE WINDOW w AS (PARTITION BY trip_id ORDER BY read_at);

CREATE OR REPLACE TABLE cold_event AS
WITH RECURSIVE run AS (
  SELECT DISTINCT trip_id, 0 AS n, 0 AS event_no, NULL::TEXT AS side, false AS opens FROM watched
  UNION ALL
  SELECT r.trip_id, w.n, event_no + (side IS NULL AND c NOT BETWEEN 2 AND 8)::INT,
         CASE WHEN side = '高' AND c <= 7 OR side = '低' AND c >= 3 THEN NULL WHEN side IS NOT NULL THEN side WHEN c > 8 THEN '高' WHEN c < 2 THEN '低' END, side IS NULL
  FROM run r JOIN watched w ON w.trip_id = r.trip_id AND w.n = r.n + 1),
events AS (
  SELECT trip_id, event_no, arrive_at, max(side) AS way, min(read_at) AS began, min(read_at) FILTER (side IS NULL) AS recovered,
         IF(way = '高', max(c) FILTER (side = '高'), min(c) FILTER (side = '低')) AS worst,
         sum(IF(opens OR side IS NULL, 0, round(greatest(c - 8, 2 - c, 0) * least(gap, 30))))::INT AS degree_min
  FROM run JOIN watched USING (trip_id, n) WHERE event_no > 0 GROUP BY 1, 2, 3)
SELECT trip_id, event_no, way AS side, began, coalesce(recovered, arrive_at) AS ended, worst, degree_min
FROM events WHERE coalesce(secs(began, recovered) >= 900, true);

CREATE OR REPLACE TABLE cold_trip AS
WITH trips AS (SELECT trip_id FROM trip SEMI JOIN probe USING (trip_id) WHERE in_month(depart_at)),
totals AS (
  SELECT trip_id, count(c) AS readings, sum(spike::INT) AS spikes, round(10000 / -ln(avg(exp(-10000 / (c::DOUBLE + 273.15)))) - 273.15, 1)::DECIMAL(4,1) AS mkt
  FROM trips LEFT JOIN points USING (trip_id) GROUP BY 1),
curves AS (
  SELECT trip_id, string_agg(CASE WHEN top IS NULL THEN '·' WHEN top < 2 THEN '▁' WHEN top < 4 THEN '▂' WHEN top < 6 THEN '▄' WHEN top < 8 THEN '▆' ELSE '█' END, '' ORDER BY h) AS curve
  FROM trips CROSS JOIN range(6) t(h) LEFT JOIN (SELECT trip_id, mins(depart_at, read_at) // 60 AS h, max(c) AS top FROM points GROUP BY 1, 2) USING (trip_id, h) GROUP BY 1),
events AS (
  SELECT trip_id, min(worst) AS coldest, sum(degree_min) AS dose, bool_or(coalesce(secs(began, ended) > 2400, true)) AS lasting FROM cold_event GROUP BY 1)
SELECT totals.*, curve, coalesce(blind, 0) AS blind_min,
       CASE WHEN readings < 6 THEN '数据不足' WHEN coldest < 0 THEN '冻损' WHEN mkt > 8 OR dose > 150 THEN '报废'
            WHEN blind_min <= 45 AND lasting IS NOT TRUE THEN '合格' ELSE '待评估' END AS verdict
FROM totals JOIN curves USING (trip_id) LEFT JOIN events USING (trip_id)
LEFT JOIN (SELECT trip_id, sum(gap - 10) AS blind FROM watched WHERE gap > 30 GROUP BY 1) USING (trip_id);
