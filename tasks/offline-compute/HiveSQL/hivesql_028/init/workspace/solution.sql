WITH weekly AS (
  SELECT DISTINCT user_id, product, date_sub(next_day(active_date, 'MO'), 7) AS week_start,
         year(active_date) * 100 + weekofyear(active_date) AS week_no
  FROM dws.user_product_active_1d
  WHERE active_date >= date_sub(next_day('${bizdate}', 'MO'), 56)
), linked AS (
  SELECT *, lag(week_no) OVER (PARTITION BY user_id, product ORDER BY week_no) AS previous_no,
         lead(week_no) OVER (PARTITION BY user_id, product ORDER BY week_no) AS next_no
  FROM weekly
)
INSERT OVERWRITE TABLE ads.weekly_growth_account
SELECT cast(week_start AS STRING), product, count(*),
       sum(if(previous_no IS NULL, 1, 0)),
       sum(if(week_no - previous_no = 1, 1, 0)),
       sum(if(week_no - previous_no > 1, 1, 0)),
       sum(if(next_no IS NULL OR next_no - week_no > 1, 1, 0))
FROM linked
WHERE datediff(date_sub(next_day('${bizdate}', 'MO'), 7), week_start) BETWEEN 7 AND 42
GROUP BY week_start, product;
