CREATE TEMP MACRO polite(_t) AS IF(hour(_t) BETWEEN 8 AND 21, _t, (_t + INTERVAL 2 HOUR)::DATE + TIME '08:30');

CREATE OR REPLACE TABLE locker_fee AS
WITH stays AS (
  SELECT l.*, phone, least(take_at, put_at + INTERVAL 5 DAY, m_next()::TIMESTAMP) AS ended,
         polite(put_at + to_hours(IF(product = '冷链', 2, 16))) AS t1, polite(t1 + INTERVAL 15 HOUR) AS t2, polite(t2 + INTERVAL 15 HOUR) AS t3
  FROM locker l JOIN waybill USING (wb_id) WHERE in_month(put_at)),
counted AS (
  SELECT stay_id, count(*) FILTER (t::DATE NOT IN (SELECT on_day FROM holiday WHERE kind = '休')) AS billed_hours
  FROM (SELECT stay_id, unnest(generate_series(put_at, ended, INTERVAL 1 HOUR)) AS t FROM stays) GROUP BY 1),
turns AS (
  SELECT *, row_number() OVER (PARTITION BY billed_hours > 18, phone ORDER BY put_at, stay_id) AS own,
         row_number() OVER (PARTITION BY billed_hours > 18 ORDER BY put_at, stay_id) AS overall
  FROM stays JOIN counted USING (stay_id)),
-- 空号码只有在名单还空着时才算首次；名单里一旦有了 NULL，就再也没有人首免。
free AS (
  SELECT *, billed_hours > 18 AND (overall = 1 OR own = 1 AND phone IS NOT NULL
            AND NOT bool_or(billed_hours > 18 AND overall = 1 AND phone IS NULL) OVER ()) AS forgiven
  FROM turns)
SELECT stay_id, billed_hours, IF(billed_hours <= 18 OR forgiven, 0, least((billed_hours - 7) // 12 * IF(box = '大', 1, 0.5), 3)) AS overtime,
       [0.3, 0.35, 0.45][strpos('小中大', box)] * (ended::DATE - put_at::DATE + 1) AS box_fee, [t FOR t IN [t1, t2, t3] IF t < ended] AS reminded,
       CASE WHEN take_at = ended THEN '已取' WHEN ended = m_next() THEN '在柜' ELSE '取回' END || IF(forgiven, '（首免）', '') AS state
FROM free;

CREATE OR REPLACE TABLE locker_peak AS
WITH events AS (
  SELECT site_id, box, stay_id, unnest([greatest(put_at, m_first()::TIMESTAMP), least(take_at, m_next()::TIMESTAMP)]) AS t, unnest([1, -1]) AS step
  FROM locker SEMI JOIN (FROM locker WHERE in_month(put_at)) USING (site_id, box) WHERE put_at < m_next() AND coalesce(take_at >= m_first(), true)),
swept AS (SELECT *, sum(step) OVER w AS n, lead(t) OVER w AS until FROM events WINDOW w AS (PARTITION BY site_id, box ORDER BY t, step DESC, stay_id))
SELECT site_id, box, max(n) AS peak, first(t ORDER BY n DESC, t) AS peak_at, sum(IF(n >= 2, mins(t, until), 0)) AS busy_min,
       CASE WHEN busy_min >= 4320 THEN '加' || ((peak * 3 + 1) // 2 - 2) || '格' WHEN peak = 1 AND box <> '小' THEN '改小' END AS advice
FROM swept GROUP BY 1, 2;
