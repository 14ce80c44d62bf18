WITH weekly AS (
  SELECT DISTINCT nvl(m.new_user_id, a.user_id) AS user_id, a.product,
         date_sub(next_day(a.active_date, 'MO'), 7) AS week_start
  FROM dws.user_product_active_1d a
  LEFT JOIN dim.account_merge m ON m.old_user_id = a.user_id AND m.status = '生效'
), counted AS (
  SELECT product, week_start, count(*) AS active_cnt,
         sum(if(gap IS NULL, 1, 0)) AS new_cnt, sum(if(gap = 7, 1, 0)) AS retained_cnt
  FROM (
    SELECT *, datediff(week_start, lag(week_start) OVER (PARTITION BY user_id, product ORDER BY week_start)) AS gap
    FROM weekly
  ) w
  GROUP BY product, week_start
), spine AS (
  SELECT product, date_sub(next_day(date_add('${bizdate}', 1), 'MO'), 7 * (back + 1)) AS week_start
  FROM dim.product
  LATERAL VIEW explode(array(1, 2, 3, 4, 5, 6)) weeks AS back
)
INSERT OVERWRITE TABLE ads.weekly_growth_account
SELECT cast(s.week_start AS STRING), s.product, nvl(c.active_cnt, 0), nvl(c.new_cnt, 0), nvl(c.retained_cnt, 0),
       nvl(c.active_cnt - c.new_cnt - c.retained_cnt, 0),
       nvl(p.active_cnt, 0) - nvl(c.retained_cnt, 0)
FROM spine s
LEFT JOIN counted c ON c.product = s.product AND c.week_start = s.week_start
LEFT JOIN counted p ON p.product = s.product AND p.week_start = date_sub(s.week_start, 7);
