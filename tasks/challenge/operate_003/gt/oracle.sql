WITH visits AS (
    SELECT *, lag(day) OVER (PARTITION BY user_id ORDER BY day) AS previous
    FROM (SELECT DISTINCT user_id, day FROM events__ever WHERE kind <> 'push_received')),
weeks AS (
    SELECT day + ahead::INT AS day, count(DISTINCT user_id) AS active_7d FROM visits, range(7) AS week (ahead) GROUP BY 1)
SELECT day, count(*) AS active, active_7d, count(*) FILTER (previous IS NULL) AS new_users,
       count(*) FILTER (previous < day - 6) AS back_from_break
FROM visits JOIN weeks USING (day)
GROUP BY day, active_7d
