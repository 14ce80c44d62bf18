WITH registration AS (
  SELECT user_id, channel_code, substr(register_time, 1, 10) AS cohort_date,
         datediff(from_unixtime(unix_timestamp('${bizdate}', 'yyyyMMdd')), register_time) AS age,
         row_number() OVER (PARTITION BY user_id ORDER BY register_time) AS nth
  FROM ods.user_register
), cohort AS (
  SELECT r.user_id, r.cohort_date, r.age, nvl(c.channel_group, '其他') AS channel_group
  FROM registration r
  LEFT JOIN dim.channel c ON c.channel_code = r.channel_code
  WHERE r.nth = 1 AND r.age BETWEEN 0 AND 9 AND nvl(c.channel_group, '其他') <> '内部测试'
), active AS (
  SELECT l.user_id, to_date(l.launch_time) AS active_date
  FROM dwd.app_launch l
  JOIN dim.launch_type t ON t.launch_type = l.launch_type AND t.initiator = '用户'
), per_user AS (
  SELECT c.user_id, c.cohort_date, c.channel_group, c.age,
         max(if(datediff(a.active_date, c.cohort_date) = 1, 1, 0)) AS d1,
         max(if(datediff(a.active_date, c.cohort_date) = 3, 1, 0)) AS d3,
         max(if(datediff(a.active_date, c.cohort_date) = 7, 1, 0)) AS d7
  FROM cohort c
  LEFT JOIN active a ON a.user_id = c.user_id
  GROUP BY c.user_id, c.cohort_date, c.channel_group, c.age
)
INSERT OVERWRITE TABLE ads.new_user_retention
SELECT cohort_date, channel_group, count(*),
       if(age >= 1, round(avg(d1), 4), NULL),
       if(age >= 3, round(avg(d3), 4), NULL),
       if(age >= 7, round(avg(d7), 4), NULL)
FROM per_user
GROUP BY cohort_date, channel_group, age;
