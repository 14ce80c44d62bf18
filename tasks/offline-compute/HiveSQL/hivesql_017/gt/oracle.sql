WITH users AS (
  SELECT user_id, arg_min(platform, exposed_at) AS platform, min(split_part(pair, ':', 2)) AS variant,
         min(exposed_at)::TIMESTAMP AS since, min(control_variant) AS control
  FROM (SELECT *, unnest(string_split(assignments, ';')) AS pair FROM ods.page_exposure)
  JOIN dim.experiment ON experiment = split_part(pair, ':', 1)
  WHERE experiment = '${experiment}' AND exposed_at::DATE BETWEEN first_day::DATE AND last_day::DATE
  GROUP BY user_id HAVING count(DISTINCT pair) = 1
), cells AS (
  SELECT platform, variant, control, count(DISTINCT u.user_id) AS n, count(DISTINCT o.user_id) AS buyers,
         sum(amount)::DOUBLE / n AS mean
  FROM users u
  LEFT JOIN (FROM dwd.store_order WHERE status = 'paid') o
    ON o.user_id = u.user_id AND ordered_at::TIMESTAMP >= since AND ordered_at::TIMESTAMP < since + INTERVAL 72 HOUR
  GROUP BY 1, 2, 3
)
SELECT c.platform, c.variant, c.n AS user_cnt, round(c.buyers / c.n, 4) AS conversion_rate,
       round(c.mean, 2) AS revenue_per_user,
       CASE WHEN c.variant <> c.control THEN round(c.mean / b.mean - 1, 4) END AS revenue_lift
FROM cells c JOIN cells b ON b.platform = c.platform AND b.variant = c.control
