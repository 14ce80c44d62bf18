CREATE TEMP TABLE couriers AS FROM staff WHERE post = '快递员' AND hired < m_next() AND coalesce(left_on >= m_first(), true);

CREATE OR REPLACE TABLE comm_day AS
WITH rated AS (
  SELECT staff_id, phone, signed::DATE AS d, fen(fen(1.2 + least(greatest(weight - 3, 0), 27) * 0.15) * IF(product IN ('特快', '冷链'), 1.25, 1)) AS base,
         IF(boxed <= signed, fen(base * 0.7), base + IF(signed::TIME BETWEEN TIME '07:00' AND TIME '19:00', 0, 0.5)) AS rate
  FROM w_bill JOIN couriers ON staff_id = courier_id LEFT JOIN (SELECT wb_id, min(put_at) AS boxed FROM locker GROUP BY 1) USING (wb_id) WHERE in_month(signed)),
daily AS (
  SELECT staff_id, d, sum(n) AS pieces, count(phone) AS stops, fen(sum(total + top) * 0.5) AS plain, lag(d) OVER (PARTITION BY staff_id ORDER BY d) AS prior
  FROM (SELECT staff_id, d, phone, count(*) AS n, sum(rate) AS total, max(rate) AS top FROM rated GROUP BY 1, 2, 3) GROUP BY 1, 2),
marked AS (SELECT *, stops < 2 OR coalesce(d > add_workdays(prior, 1), true) AS broken FROM daily)
SELECT staff_id, d AS on_day, pieces, stops, fen(plain * CASE WHEN is_workday(d) THEN 1 WHEN d IN (SELECT on_day FROM holiday) THEN 3 ELSE 1.5 END) AS amount,
       count(*) FILTER (stops >= 2) OVER (PARTITION BY staff_id, spell ORDER BY d) AS streak
FROM (SELECT *, sum(broken::INT) OVER (PARTITION BY staff_id ORDER BY d) AS spell FROM marked);

CREATE OR REPLACE TABLE comm_month AS
WITH RECURSIVE earned AS (
  SELECT staff_id, hired, mentor, coalesce(sum(amount), 0) AS piece_pay, sum(IF(streak % 3 = 0, streak * 5, 0)) AS streak_pay, count(on_day) AS worked
  FROM couriers LEFT JOIN comm_day USING (staff_id) GROUP BY 1, 2, 3),
line AS (
  SELECT mentor, piece_pay * 0.08 AS share, [staff_id] AS seen FROM earned WHERE hired + 730 > m_last()
  UNION ALL SELECT s.mentor, fen(share * 0.5), seen || [staff_id] FROM line l JOIN staff s ON staff_id = l.mentor WHERE len(seen) < 3 AND left_on IS NULL),
reviews AS (
  SELECT courier_id AS staff_id, count(DISTINCT wb_id) FILTER (score <= 2 AND topic = '投诉') AS bad, div0(sum(score), count(score)) AS mean
  FROM ticket JOIN waybill USING (wb_id) WHERE in_month(called_at) GROUP BY 1)
SELECT staff_id, piece_pay, streak_pay, IF(bad IS NULL, NULL, fen(least(5 * ((1::BIGINT << bad) - 1), piece_pay * 0.3))) AS penalty, mentor_pay,
       IF(hired > m_last() - INTERVAL 6 MONTH, greatest(8 * worked - (piece_pay + streak_pay - penalty), 0), NULL) AS top_up, rpad(repeat('★', mean), 5, '☆') AS stars
FROM earned LEFT JOIN reviews USING (staff_id)
LEFT JOIN (SELECT mentor AS staff_id, fen(sum(share)) AS mentor_pay FROM line WHERE NOT list_contains(seen, mentor) GROUP BY 1) USING (staff_id);
