WITH born AS (
  SELECT user_id, min(register_time)::DATE AS d, arg_min(channel_code, register_time) AS channel_code,
         strptime('${bizdate}', '%Y%m%d')::DATE AS today
  FROM ods.user_register GROUP BY user_id
), days AS (
  SELECT user_id, list(launch_time::DATE) AS active
  FROM dwd.app_launch JOIN dim.launch_type USING (launch_type) WHERE initiator = '用户' GROUP BY user_id
)
SELECT d::VARCHAR AS cohort_date, coalesce(c.channel_group, '其他') AS channel_group, count(*) AS new_cnt,
       round(avg(coalesce(list_contains(active, d + 1), false)::INT) FILTER (d + 1 <= today), 4) AS d1_rate,
       round(avg(coalesce(list_contains(active, d + 3), false)::INT) FILTER (d + 3 <= today), 4) AS d3_rate,
       round(avg(coalesce(list_contains(active, d + 7), false)::INT) FILTER (d + 7 <= today), 4) AS d7_rate
FROM born LEFT JOIN days USING (user_id) LEFT JOIN dim.channel c USING (channel_code)
WHERE today - d BETWEEN 0 AND 9 AND c.channel_group IS DISTINCT FROM '内部测试'
GROUP BY 1, 2
