-- 客服热线：模拟两个、三个座席时的排队情况，按工作时间考核结案时长，并从留言里判断情绪。
CREATE TABLE hotline_sim (seats int, ticket_id int, seat int, wait_sec int, PRIMARY KEY (seats, ticket_id));
CREATE TABLE hotline_case (ticket_id int PRIMARY KEY, work_min int, limit_min int, repeat_of int, mood int, escalate boolean);
CREATE TABLE hotline_topic (topic text PRIMARY KEY, calls int, in_time_pct numeric(4,1), p90_min numeric(8,1), net_score int, seats int);

CREATE PROCEDURE hotline_simulate(p_seats int) LANGUAGE plpgsql AS $$
DECLARE
  r ticket;
  v_free timestamp[] := array_fill(m_first()::timestamp, ARRAY[p_seats]);
  v_seat int;
  v_start timestamp;
BEGIN
  FOR r IN SELECT * FROM ticket WHERE in_month(called_at) ORDER BY called_at, ticket_id LOOP
    -- 分给空闲最久的座席；最后一个座席不接投诉
    SELECT n INTO v_seat FROM unnest(v_free) WITH ORDINALITY AS u (free_at, n)
     WHERE n < p_seats OR r.topic <> '投诉' ORDER BY free_at, n LIMIT 1;
    v_start := greatest(v_free[v_seat], r.called_at);
    IF v_start - r.called_at > make_interval(secs => r.patience) THEN
      INSERT INTO hotline_sim VALUES (p_seats, r.ticket_id, NULL, r.patience);  -- 等不及挂了
    ELSE
      INSERT INTO hotline_sim VALUES (p_seats, r.ticket_id, v_seat, extract(epoch FROM v_start - r.called_at));
      -- 话后整理：通话时长的六分之一，至少半分钟
      v_free[v_seat] := v_start + make_interval(secs => r.talk_sec + greatest(r.talk_sec / 6, 30));
    END IF;
  END LOOP;
END $$;
CALL hotline_simulate(2);
CALL hotline_simulate(3);

-- 工作日 9:00-12:00、13:30-18:00；其他日子只有上午，法定假日不上班
CREATE FUNCTION work_minutes(p_from timestamp, p_to timestamp) RETURNS int LANGUAGE plpgsql STABLE AS $$
DECLARE
  v_day date := p_from;
  v_sum int := 0;
BEGIN
  WHILE v_day <= p_to LOOP
    IF NOT EXISTS (SELECT FROM holiday WHERE on_day = v_day) OR is_workday(v_day) THEN
      v_sum := v_sum + greatest(mins(greatest(p_from, v_day + time '09:00'), least(p_to, v_day + time '12:00')), 0);
    END IF;
    IF is_workday(v_day) THEN
      v_sum := v_sum + greatest(mins(greatest(p_from, v_day + time '13:30'), least(p_to, v_day + time '18:00')), 0);
    END IF;
    v_day := v_day + 1;
  END LOOP;
  RETURN v_sum;
END $$;

-- 情绪分：长的词先匹配，匹配过的字不再用；前面紧跟“不”或“没”的反过来算；感叹号加重
CREATE FUNCTION mood_of(p_words text) RETURNS int LANGUAGE plpgsql IMMUTABLE STRICT AS $$
DECLARE
  r record;
  v_mood int := 0;
BEGIN
  FOR r IN SELECT * FROM (VALUES ('非常满意', 3), ('满意', 2), ('谢谢', 1), ('快', 1), ('快递', 0), ('慢', -1), ('太慢', -2),
                                 ('丢', -2), ('投诉', -3), ('12305', -5)) AS t (word, weight)
            ORDER BY length(word) DESC, word LOOP
    v_mood := v_mood + r.weight * (regexp_count(p_words, r.word) - 2 * regexp_count(p_words, '[不没]' || r.word));
    p_words := replace(p_words, r.word, '_');
  END LOOP;
  RETURN v_mood * (2 + least(regexp_count(p_words, '[!！]'), 3)) / 2;
END $$;

INSERT INTO hotline_case (ticket_id, work_min, limit_min, repeat_of, mood)
SELECT t.ticket_id, work_minutes(t.called_at, least(t.closed_at, m_next())),
       CASE t.topic WHEN '投诉' THEN 240 WHEN '理赔' THEN 1350 ELSE 450 END / CASE WHEN w.product IN ('特快', '冷链') THEN 4 ELSE 1 END,
       (SELECT e.ticket_id FROM ticket e
         WHERE e.wb_id = t.wb_id AND e.called_at BETWEEN t.called_at - interval '72 hours' AND t.called_at - interval '1 second'
         ORDER BY e.closed_at DESC, e.ticket_id LIMIT 1),
       mood_of(t.words)
  FROM ticket t LEFT JOIN waybill w USING (wb_id)
 WHERE in_month(t.called_at);

UPDATE hotline_case c
   SET escalate = c.mood <= -4 OR (c.repeat_of IS NOT NULL AND t.score < 3) OR c.work_min > 3 * c.limit_min
  FROM ticket t WHERE t.ticket_id = c.ticket_id;

INSERT INTO hotline_topic
SELECT topic, count(*), avg((work_min <= limit_min)::int) * 100,
       (array_agg(work_min ORDER BY work_min))[count(*) * 0.9],
       100 * (count(*) FILTER (WHERE score = 5) - count(*) FILTER (WHERE score <= 3)) / nullif(count(score), 0),
       -- 至少要几个座席，才能让八成来电在一分钟内接起
       (SELECT min(seats)
          FROM (SELECT seats FROM hotline_sim JOIN ticket x USING (ticket_id) WHERE x.topic = t.topic
                 GROUP BY seats HAVING count(seat) FILTER (WHERE wait_sec <= 60) >= count(*) * 0.8) enough)
  FROM hotline_case JOIN ticket t USING (ticket_id)
 GROUP BY topic;
