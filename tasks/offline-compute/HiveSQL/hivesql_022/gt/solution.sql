WITH expected AS (
  SELECT baseline_id, cast(date_add('${week_start}', n) AS STRING) AS biz_date,
         unix_timestamp(date_add('${week_start}', n + 1))
           + cast(split(promise_time, ':')[0] AS INT) * 3600 + cast(split(promise_time, ':')[1] AS INT) * 60 AS deadline
  FROM dim.baseline
  LATERAL VIEW explode(array(0, 1, 2, 3, 4, 5, 6)) days AS n
), produced AS (
  SELECT task_id, biz_date, min(end_time) AS done
  FROM ods.task_instance
  WHERE state = '成功' AND run_type <> '空跑'
  GROUP BY task_id, biz_date
), summary AS (
  SELECT e.baseline_id, e.biz_date, count(*) - count(p.done) AS pending_cnt, max(p.done) AS finish_time,
         max(named_struct('done', p.done, 'tie_break', -m.task_id, 'task_id', m.task_id)).task_id AS last_task_id,
         unix_timestamp(max(p.done)) - e.deadline AS late
  FROM expected e
  JOIN dim.baseline_task m
    ON m.baseline_id = e.baseline_id AND e.biz_date >= m.start_date AND e.biz_date < nvl(m.end_date, '9999')
  LEFT JOIN produced p ON p.task_id = m.task_id AND p.biz_date = e.biz_date
  GROUP BY e.baseline_id, e.biz_date, e.deadline
)
INSERT OVERWRITE TABLE ads.baseline_sla
SELECT baseline_id, biz_date,
       CASE WHEN pending_cnt > 0 THEN '未完成' WHEN late > 0 THEN '破线' ELSE '达标' END,
       pending_cnt,
       if(pending_cnt = 0, finish_time, NULL),
       if(pending_cnt = 0, greatest(ceil(late / 60), 0), NULL),
       if(pending_cnt = 0, last_task_id, NULL)
FROM summary;
