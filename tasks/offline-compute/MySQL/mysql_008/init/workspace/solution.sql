SET @day = DATE '${stat_date}';

DELETE FROM user_streak;
INSERT INTO user_streak
WITH RECURSIVE done AS (
    SELECT user_id, DATE(checked_at + INTERVAL 8 HOUR) AS day FROM checkin_log
    UNION SELECT user_id, study_date FROM makeup_order WHERE state <> '失败'
), days AS (
    SELECT MIN(day) AS day FROM done UNION ALL SELECT day + INTERVAL 1 DAY FROM days WHERE day < @day
), calendar AS (
    SELECT day, TO_DAYS(day) AS n FROM days
    WHERE NOT EXISTS (SELECT 1 FROM service_pause WHERE day BETWEEN first_date AND last_date)
), runs AS (
    SELECT user_id, COUNT(*) AS days, MAX(day) AS last_day
    FROM (
        SELECT user_id, day, CAST(n AS SIGNED) - CAST(ROW_NUMBER() OVER (PARTITION BY user_id ORDER BY day) AS SIGNED) AS island
        FROM done JOIN calendar USING (day)
    ) numbered GROUP BY user_id, island
)
SELECT user_id, SUM(days), MAX(days), MAX(IF(last_day >= @day - INTERVAL 1 DAY, days, 0))
FROM runs GROUP BY user_id;
