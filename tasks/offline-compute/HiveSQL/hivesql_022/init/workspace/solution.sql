WITH produced AS (
  SELECT task_id, biz_date, max(if(state = '成功', end_time, NULL)) AS done
  FROM ods.task_instance
  WHERE datediff(biz_date, '${week_start}') BETWEEN 0 AND 6
  GROUP BY task_id, biz_date
), summary AS (
  SELECT b.baseline_id, p.biz_date, count(*) - count(p.done) AS pending_cnt, max(p.done) AS finish_time,
         max(if(p.done IS NULL, NULL, named_struct('done', p.done, 'task_id', p.task_id))).task_id AS last_task_id,
         unix_timestamp(max(p.done)) - unix_timestamp(concat(date_add(p.biz_date, 1), ' 00:00:00'))
           - cast(substr(b.promise_time, 1, 2) AS INT) % 24 * 3600 - cast(substr(b.promise_time, 4, 2) AS INT) * 60 AS late
  FROM dim.baseline b
  JOIN dim.baseline_task m ON m.baseline_id = b.baseline_id AND m.end_date IS NULL
  JOIN produced p ON p.task_id = m.task_id
  GROUP BY b.baseline_id, b.promise_time, p.biz_date
)
INSERT OVERWRITE TABLE ads.baseline_sla
SELECT baseline_id, biz_date, CASE WHEN pending_cnt > 0 THEN '未完成' WHEN late > 0 THEN '破线' ELSE '达标' END,
       pending_cnt, finish_time, if(late > 0, floor(late / 60), 0), last_task_id
FROM summary;
