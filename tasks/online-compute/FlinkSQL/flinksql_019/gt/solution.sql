-- web-2.0 的设备都报同一个设备号，真的在 ext 里，但别的设备不一定带它；hd-5.3 把“心跳”和“离开”报反了。
CREATE TEMPORARY VIEW timely AS
SELECT seq, COALESCE(JSON_VALUE(ext, '$.did'), device_id) AS device_id, user_id, class_id,
       CAST(signal_time AS TIMESTAMP(3)) AS ts,
       signal_type = CASE WHEN player = 'hd-5.3' THEN '心跳' ELSE '离开' END AS is_leaving
FROM dwd_class_signal
WHERE CURRENT_WATERMARK(signal_time) IS NULL OR signal_time >= CURRENT_WATERMARK(signal_time);

-- 账号会被接连合并，台账里最长三跳。
CREATE TEMPORARY VIEW people AS
SELECT a.user_id, COALESCE(c.merged_into, b.merged_into, a.merged_into) AS person
FROM dim_student a
LEFT JOIN dim_student b ON b.user_id = a.merged_into
LEFT JOIN dim_student c ON c.user_id = b.merged_into
WHERE a.merged_into IS NOT NULL;

CREATE TEMPORARY VIEW staff AS
SELECT f.class_id, COALESCE(p.person, f.user_id) AS user_id FROM dim_class_staff f LEFT JOIN people p ON p.user_id = f.user_id;

CREATE TEMPORARY VIEW signals AS
SELECT s.device_id, COALESCE(p.person, s.user_id) AS user_id, s.class_id, s.is_leaving, s.ts
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY device_id, ts ORDER BY seq DESC) AS rn FROM timely) s
LEFT JOIN people p ON p.user_id = s.user_id
WHERE s.rn = 1;

-- 流模式没有 LEAD，下一条信号靠自连接找。区间落成中间表，供后面两个作业使用。
CREATE TEMPORARY TABLE tmp_online_span (
  device_id STRING, class_id STRING, user_id INT, span_from TIMESTAMP(3), span_to TIMESTAMP(3)
) WITH ('connector' = 'filesystem', 'path' = 'tmp_online_span', 'format' = 'debezium-json');

INSERT INTO tmp_online_span
SELECT s.device_id, s.class_id, s.user_id, GREATEST(s.ts, c.begin_time), LEAST(s.stops, c.end_time)
FROM (
  SELECT a.device_id, a.class_id, a.user_id, a.ts, COALESCE(MIN(b.ts), a.ts + INTERVAL '90' SECOND) AS stops
  FROM signals a
  LEFT JOIN timely b ON b.device_id = a.device_id AND b.ts > a.ts AND b.ts < a.ts + INTERVAL '90' SECOND
  WHERE NOT a.is_leaving
  GROUP BY a.device_id, a.class_id, a.user_id, a.ts
) s
JOIN dim_class c ON c.class_id = s.class_id AND s.ts < c.end_time AND s.stops > c.begin_time
WHERE NOT EXISTS (SELECT 1 FROM staff f WHERE f.class_id = s.class_id AND f.user_id = s.user_id);

INSERT INTO dws_class_online_1min
SELECT m.class_id, m.stat_minute, COUNT(DISTINCT s.user_id)
FROM (
  SELECT class_id, end_time, TIMESTAMPADD(MINUTE, tens + ones, begin_time) AS stat_minute
  FROM dim_class
  CROSS JOIN UNNEST(ARRAY[0, 10, 20, 30, 40, 50]) AS t (tens)
  CROSS JOIN UNNEST(ARRAY[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]) AS o (ones)
) m
LEFT JOIN tmp_online_span s ON s.class_id = m.class_id AND s.span_from <= m.stat_minute AND m.stat_minute < s.span_to
WHERE m.stat_minute < m.end_time
GROUP BY m.class_id, m.stat_minute;

-- 每个区间只贡献更早开始的区间没盖住的那一段。
CREATE TEMPORARY VIEW watched AS
SELECT class_id, user_id, SUM(GREATEST(TIMESTAMPDIFF(SECOND, COALESCE(covered_to, span_from), span_to), 0)) AS seconds
FROM (
  SELECT a.class_id, a.user_id, a.span_from, a.span_to, MAX(b.span_to) AS covered_to
  FROM tmp_online_span a
  LEFT JOIN tmp_online_span b
    ON b.class_id = a.class_id AND b.user_id = a.user_id AND b.span_to > a.span_from
   AND (b.span_from < a.span_from OR (b.span_from = a.span_from AND b.device_id < a.device_id))
  GROUP BY a.device_id, a.class_id, a.user_id, a.span_from, a.span_to
)
GROUP BY class_id, user_id;

INSERT INTO ads_class_summary
SELECT c.class_id, p.online_users, p.stat_minute, COUNT(w.user_id), COALESCE(SUM(w.seconds), 0),
       COUNT(*) FILTER (WHERE w.seconds >= 0.6 * TIMESTAMPDIFF(SECOND, c.begin_time, c.end_time))
FROM dim_class c
JOIN (
  SELECT class_id, online_users, stat_minute
  FROM (
    SELECT *, ROW_NUMBER() OVER (PARTITION BY class_id ORDER BY online_users DESC, stat_minute) AS rn
    FROM dws_class_online_1min
  )
  WHERE rn = 1
) p ON p.class_id = c.class_id
LEFT JOIN watched w ON w.class_id = c.class_id
GROUP BY c.class_id, p.online_users, p.stat_minute;
