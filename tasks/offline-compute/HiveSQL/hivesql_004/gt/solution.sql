WITH price AS (
  SELECT *, lead(effective_date, 1, '9999-12-31') OVER (PARTITION BY gpu_model ORDER BY effective_date) AS next_date
  FROM dim.gpu_price
), used AS (
  SELECT nvl(nullif(o.bg_name, ''), '未归属') AS bg,
         nvl(nullif(o.dept_name, ''), '未归属') AS dept,
         u.gpu_model AS model, u.submitter,
         u.card_cnt * u.run_hours AS hours,
         p.price_fen * if(u.is_preemptible = 1, 0.3, 1.0) * 0.01 AS unit_yuan,
         nullif(u.util_pct, -1) AS util
  FROM dwd.gpu_job_usage u
  JOIN price p ON p.gpu_model = u.gpu_model AND u.usage_date >= p.effective_date AND u.usage_date < p.next_date
  LEFT JOIN dim.project_org_df o ON o.project_id = u.project_id AND o.dt = cast(last_day('${month}-01') AS STRING)
  WHERE substr(u.usage_date, 1, 7) = '${month}'
)
INSERT OVERWRITE TABLE ads.gpu_cost_summary
SELECT CASE grouping__id WHEN 7 THEN '总计' WHEN 6 THEN '型号' WHEN 3 THEN '事业群' WHEN 2 THEN '事业群型号' ELSE '部门' END,
       nvl(bg, '全部'), nvl(dept, '全部'), nvl(model, '全部'),
       count(DISTINCT submitter),
       sum(hours),
       round(sum(hours * unit_yuan), 2),
       round(sum(hours * util) / sum(if(util IS NULL, NULL, hours)), 2)
FROM used
GROUP BY bg, dept, model GROUPING SETS ((), (model), (bg), (bg, model), (bg, dept));
