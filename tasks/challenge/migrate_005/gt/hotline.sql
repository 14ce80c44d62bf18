CREATE OR REPLACE TABLE hotline_sim AS
WITH RECURSIVE calls AS (SELECT *, secs(m_first(), called_at) AS t, row_number() OVER (ORDER BY called_at, ticket_id) AS n FROM ticket WHERE in_month(called_at)),
run AS (
  SELECT seats, 0 AS n, 0 AS ticket_id, 0 AS seat, 0::BIGINT AS wait_sec, [0::BIGINT FOR i IN range(seats)] AS free FROM (VALUES (2), (3)) v(seats)
  UNION ALL
  SELECT seats, n, ticket_id, IF(waits > patience, NULL, pick), least(waits, patience),
         [IF(i = pick AND coalesce(waits <= patience, true), t + waits + talk_sec + greatest(talk_sec // 6, 30), free[i]) FOR i IN range(1, seats + 1)]
  FROM (SELECT c.*, seats, free, list_min(free[:seats - (topic = '投诉')::INT]) AS soonest, list_position(free, soonest) AS pick, greatest(soonest - t, 0) AS waits
        FROM run r JOIN calls c ON c.n = r.n + 1))
SELECT seats, ticket_id, seat, wait_sec FROM run WHERE n > 0;

CREATE OR REPLACE TABLE hotline_case AS
WITH calls AS (FROM ticket WHERE in_month(called_at)),
hours AS (
  SELECT cal_day + TIME '09:00' AS t0, cal_day + TIME '12:00' AS t1 FROM w_calendar WHERE in_month(cal_day) AND (working OR cal_day NOT IN (SELECT on_day FROM holiday))
  UNION ALL SELECT cal_day + TIME '13:30', cal_day + TIME '18:00' FROM w_calendar WHERE in_month(cal_day) AND working),
worked AS (SELECT ticket_id, sum(greatest(mins(greatest(called_at, t0), least(closed_at, t1)), 0)) AS work_min FROM calls, hours GROUP BY 1),
moods AS (
  SELECT ticket_id, sum(MAP {'非常满意': 3, '满意': 2, '谢谢': 1, '快': 1, '快递': 0, '慢': -1, '太慢': -2, '丢': -2, '投诉': -3, '12305': -5}[ltrim(hit, '不没')]
                        * IF(hit[1] IN ('不', '没'), -1, 1)) AS plain
  FROM (SELECT ticket_id, unnest(regexp_extract_all(words, '[不没]?(非常满意|满意|谢谢|快递|快|太慢|慢|丢|投诉|12305)')) AS hit FROM calls) GROUP BY 1),
cases AS (
  SELECT ticket_id, score, work_min, CASE topic WHEN '投诉' THEN 240 WHEN '理赔' THEN 1350 ELSE 450 END // IF(product IN ('特快', '冷链'), 4, 1) AS limit_min,
         (SELECT first(e.ticket_id ORDER BY e.closed_at DESC NULLS FIRST, e.ticket_id) FROM ticket e
          WHERE e.wb_id = c.wb_id AND secs(e.called_at, c.called_at) BETWEEN 1 AND 259200) AS repeat_of,
         IF(words IS NULL, NULL, coalesce(plain, 0) * (2 + least(len(regexp_extract_all(words, '[!！]')), 3)) // 2) AS mood
  FROM calls c JOIN worked USING (ticket_id) LEFT JOIN moods USING (ticket_id) LEFT JOIN waybill w ON w.wb_id = c.wb_id)
SELECT * EXCLUDE (score), mood <= -4 OR (repeat_of IS NOT NULL AND score < 3) OR work_min > 3 * limit_min AS escalate FROM cases;

CREATE OR REPLACE TABLE hotline_topic AS
FROM (SELECT topic, count(*) AS calls, div1(100 * count(*) FILTER (work_min <= limit_min), count(*)) AS in_time_pct,
             list(work_min ORDER BY work_min)[(count(*) * 9 + 5) // 10] AS p90_min,
             100 * (count(*) FILTER (score = 5) - count(*) FILTER (score <= 3)) // nullif(count(score), 0) AS net_score
      FROM hotline_case JOIN ticket USING (ticket_id) GROUP BY 1)
LEFT JOIN (SELECT topic, min(seats) AS seats
           FROM (SELECT topic, seats FROM hotline_sim JOIN ticket USING (ticket_id) GROUP BY 1, 2 HAVING count(seat) FILTER (wait_sec <= 60) >= count(*) * 0.8)
           GROUP BY 1) USING (topic);
