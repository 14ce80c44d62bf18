WITH due AS (
  SELECT baseline_id, task_id, d::VARCHAR AS biz_date,
         d + INTERVAL 1 DAY + to_minutes(promise_time[:2]::INT * 60 + promise_time[4:]::INT) AS deadline,
         (SELECT min(end_time) FROM ods.task_instance i
          WHERE i.task_id = m.task_id AND i.biz_date::DATE = d AND state = '成功' AND run_type <> '空跑') AS done
  FROM dim.baseline JOIN dim.baseline_task m USING (baseline_id),
       (SELECT DATE '${week_start}' + range::INT AS d FROM range(7))
  WHERE d >= start_date::DATE AND (end_date IS NULL OR d < end_date::DATE)
), slowest AS (
  SELECT *, count(*) FILTER (done IS NULL) OVER (PARTITION BY baseline_id, biz_date) AS pending_cnt,
         date_diff('second', deadline, done::TIMESTAMP) AS late
  FROM due
  QUALIFY row_number() OVER (PARTITION BY baseline_id, biz_date ORDER BY done DESC NULLS FIRST, task_id) = 1
)
SELECT baseline_id, biz_date, CASE WHEN late > 0 THEN '破线' WHEN late <= 0 THEN '达标' ELSE '未完成' END AS status,
       pending_cnt, done AS finish_time, CASE WHEN late > 0 THEN (late + 59) // 60 WHEN late <= 0 THEN 0 END AS delay_min,
       CASE WHEN done IS NOT NULL THEN task_id END AS last_task_id
FROM slowest
