CREATE TEMP TABLE history AS
WITH daily AS (
  SELECT site_id AS hub_id, cal_day, cal_day - (m_next() - 43) AS n, coalesce(kg, 0) AS raw
  FROM site CROSS JOIN w_calendar
  LEFT JOIN (SELECT site_id, (scan_at - INTERVAL 4 HOUR)::DATE AS cal_day, sum(w.weight) AS kg FROM scan JOIN waybill w USING (wb_id) WHERE op = '到达' GROUP BY 1, 2) USING (site_id, cal_day)
  WHERE kind = '分拨' AND n BETWEEN 1 AND 42),
capped AS (SELECT *, fen(least(raw, q[2] + 1.5 * (q[2] - q[1]))) AS cut FROM daily JOIN (SELECT hub_id, quantile_disc(raw, [0.25, 0.75]) AS q FROM daily GROUP BY 1) USING (hub_id))
SELECT hub_id, n, dayofweek(cal_day) AS dow, IF(cal_day IN (SELECT on_day FROM holiday WHERE kind = '休'), lag(cut, 7) OVER (PARTITION BY hub_id ORDER BY n), cut) AS kg FROM capped;

CREATE TEMP TABLE seasons AS
SELECT hub_id, dow, least(greatest(div2(a.total * b.n, nullif(a.n * b.total, 0)), 0.5), 1.6) AS factor
FROM (SELECT hub_id, dow, sum(kg) AS total, count(kg) AS n FROM history GROUP BY 1, 2) a JOIN (SELECT hub_id, sum(kg) AS total, count(kg) AS n FROM history GROUP BY 1) b USING (hub_id);

CREATE OR REPLACE TABLE fc_trial AS
WITH RECURSIVE series AS (SELECT *, div2(kg, factor) AS plain FROM history JOIN seasons USING (hub_id, dow)),
run AS (
  SELECT hub_id, alpha, 7 AS n, div2(sum(kg), count(kg)) AS level, fen(0) AS trend, NULL::DECIMAL(18,4) AS miss
  FROM history, (VALUES (0.1), (0.3), (0.5), (0.7)) v(alpha) WHERE n <= 7 GROUP BY 1, 2
  UNION ALL
  SELECT r.hub_id, alpha, s.n, IF(kg = 0, level, fen(greatest(alpha * plain + (1 - alpha) * (level + trend), 0))) AS moved,
         IF(kg = 0, trend, fen(0.1 * (moved - level) + 0.8 * trend)), abs(kg - (level + trend) * factor)
  FROM run r JOIN series s ON s.hub_id = r.hub_id AND s.n = r.n + 1),
ends AS (SELECT hub_id, alpha, arg_max(level, n) AS level, arg_max(trend, n) AS trend, div2(sum(miss), count(miss)) AS error FROM run WHERE n > 28 GROUP BY 1, 2)
SELECT * EXCLUDE (near), alpha = max(alpha) FILTER (near) OVER (PARTITION BY hub_id) AS chosen
FROM (SELECT *, error <= 1.02 * min(error) OVER (PARTITION BY hub_id) AS near FROM ends);

CREATE OR REPLACE TABLE fc_day AS
WITH plain AS (
  SELECT t.hub_id, cal_day, working, error, cal_day - m_last() AS i, round(greatest(level + trend * least(i, 7), 0) * factor)::INT AS due,
         IF(working, 0, due * 2 // 5) AS held, sum(working::INT) OVER (PARTITION BY t.hub_id ORDER BY cal_day DESC) AS stretch
  FROM fc_trial t JOIN seasons s USING (hub_id) JOIN w_calendar ON dayofweek(cal_day) = dow WHERE chosen AND cal_day - m_last() BETWEEN 1 AND 14),
moved AS (SELECT *, (due + IF(working, sum(held) OVER (PARTITION BY hub_id, stretch), -held))::INT AS kg FROM plain)
SELECT hub_id, cal_day AS on_day, kg, round(greatest(kg - error, 0))::INT AS low, round(kg + error * (1 + i // 7))::INT AS high,
       greatest(max((kg + 7) // 8 - coalesce(own, 0) + i) OVER (PARTITION BY hub_id ORDER BY i) - i, 0) AS temps
FROM moved LEFT JOIN (SELECT site_id AS hub_id, count(*) AS own FROM staff WHERE post = '分拣员' AND left_on IS NULL GROUP BY 1) USING (hub_id);
