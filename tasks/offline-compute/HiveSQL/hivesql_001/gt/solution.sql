WITH ended AS (
  SELECT DISTINCT app_id, queue_path, state, final_status, memory_mb_seconds, vcore_seconds
  FROM ods.yarn_app_report_di
  WHERE dt >= '${bizdate}' AND substr(finish_time, 1, 10) = '${bizdate}'
)
INSERT OVERWRITE TABLE dws.team_yarn_usage_1d PARTITION (dt = '${bizdate}')
SELECT nvl(q.team, 'unassigned'),
       count(*),
       sum(if(e.final_status = 'FAILED', 1, 0)),
       round(sum(e.memory_mb_seconds) / 1024 / 3600, 2),
       round(sum(e.vcore_seconds) / 3600, 2)
FROM ended e
LEFT JOIN dim.yarn_queue q ON q.queue_name = split(e.queue_path, '[.]')[1]
GROUP BY nvl(q.team, 'unassigned');
