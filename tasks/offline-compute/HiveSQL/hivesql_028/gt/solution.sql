WITH weekly AS (
  SELECT DISTINCT nvl(m.new_user_id, a.user_id) AS user_id, a.product, trunc(a.active_date, 'WEEK') AS week_start
  FROM dws.user_product_active_1d a
  LEFT JOIN dim.account_merge m ON m.old_user_id = a.user_id AND m.status = '生效'
), counted AS (
  SELECT product, week_start, count(*) AS active_cnt, count_if(gap IS NULL) AS new_cnt, count_if(gap = 7) AS retained_cnt
  FROM (
    SELECT *, datediff(week_start, lag(week_start) OVER (PARTITION BY user_id, product ORDER BY week_start)) AS gap
    FROM weekly
  ) w
  GROUP BY product, week_start
), spine AS (
  SELECT product, date_sub(trunc(date_add('${bizdate}', 1), 'WEEK'), 7 * back) AS week_start
  FROM dim.product
  LATERAL VIEW explode(sequence(1, 6)) weeks AS back
)
INSERT OVERWRITE TABLE ads.weekly_growth_account
SELECT cast(s.week_start AS STRING), s.product, nvl(c.active_cnt, 0), nvl(c.new_cnt, 0), nvl(c.retained_cnt, 0),
       nvl(c.active_cnt - c.new_cnt - c.retained_cnt, 0),
       nvl(p.active_cnt, 0) - nvl(c.retained_cnt, 0)
FROM spine s
LEFT JOIN counted c ON c.product = s.product AND c.week_start = s.week_start
LEFT JOIN counted p ON p.product = s.product AND p.week_start = date_sub(s.week_start, 7);
