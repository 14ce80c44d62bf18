WITH used AS (
  SELECT coalesce(nullif(o.bg_name, ''), '未归属') AS bg, coalesce(nullif(o.dept_name, ''), '未归属') AS dept,
         u.gpu_model AS model, submitter, util_pct, card_cnt * run_hours AS hours,
         card_cnt * run_hours * price_fen * CASE is_preemptible WHEN 1 THEN 0.003 ELSE 0.010 END AS yuan
  FROM dwd.gpu_job_usage u
  ASOF JOIN dim.gpu_price p ON p.gpu_model = u.gpu_model AND u.usage_date >= p.effective_date
  LEFT JOIN (FROM dim.project_org_df WHERE dt::DATE = last_day(DATE '${month}-01')) o ON o.project_id = u.project_id
  WHERE starts_with(usage_date, '${month}')
)
SELECT stat_level, if(by_bg, bg, '全部') AS bg_name, if(by_dept, dept, '全部') AS dept_name,
       if(by_model, model, '全部') AS gpu_model, count(DISTINCT submitter) AS user_cnt, sum(hours) AS card_hours,
       round(sum(yuan), 2) AS cost_yuan,
       round(sum(hours * util_pct) FILTER (util_pct >= 0) / sum(hours) FILTER (util_pct >= 0), 2) AS avg_util
FROM used, (VALUES ('总计', false, false, false), ('型号', false, false, true), ('事业群', true, false, false),
                   ('事业群型号', true, false, true), ('部门', true, true, false)) l(stat_level, by_bg, by_dept, by_model)
GROUP BY 1, 2, 3, 4
