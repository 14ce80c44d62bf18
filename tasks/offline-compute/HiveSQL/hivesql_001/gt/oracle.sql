SELECT * FROM dws.team_yarn_usage_1d WHERE dt <> '${bizdate}'
UNION ALL
SELECT coalesce(team, 'unassigned'), count(*), count(*) FILTER (final_status = 'FAILED'),
       round(sum(memory_mb_seconds) / 3686400, 2), round(sum(vcore_seconds) / 3600, 2), '${bizdate}'
FROM (
  SELECT * FROM ods.yarn_app_report_di QUALIFY row_number() OVER (PARTITION BY app_id ORDER BY polled_at DESC) = 1
) r
LEFT JOIN dim.yarn_queue q ON starts_with(r.queue_path || '.', 'root.' || q.queue_name || '.')
WHERE finish_time::DATE = DATE '${bizdate}'
GROUP BY 1
