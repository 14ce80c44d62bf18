WITH exports AS (
  SELECT *, export_time::TIMESTAMP + INTERVAL 8 HOUR AS t, list_intersect(string_split(source_tables, ','), secret) AS touched
  FROM ods.export_audit, (SELECT list(table_name) AS secret FROM dim.table_level WHERE level IN ('L3', 'L4'))
  WHERE result = '成功'
)
SELECT emp_id, count(*) AS export_cnt, sum(row_cnt)::BIGINT AS row_total, count(DISTINCT t::DATE) AS day_cnt,
       list_unique(flatten(list(touched)))::BIGINT AS table_cnt
FROM exports LEFT JOIN dim.holiday_calendar ON cal_date::DATE = t::DATE
WHERE len(touched) > 0 AND strftime(t, '%Y-%m') = '${month}'
  AND (hour(t) < 8 OR hour(t) >= 21 OR coalesce(day_type = '法定节假日', isodow(t) > 5))
GROUP BY emp_id HAVING export_cnt >= 3 OR row_total >= 100000
