-- Looks at every job in each of the day's 1,440 minutes.
WITH report AS (
    SELECT DISTINCT e.* REPLACE (concat_ws('/', e.scheduler, e.job_id, opening.event_time) AS job_id)
    FROM ods.gpu_job_event AS e
    ASOF JOIN (FROM ods.gpu_job_event WHERE seq = 1) AS opening
        ON e.scheduler = opening.scheduler AND e.job_id = opening.job_id AND e.event_time >= opening.event_time
), event AS (
    SELECT *, if(scheduler = 'kestrel', sum(alloc.gpus) OVER (PARTITION BY job_id ORDER BY seq), alloc.gpus) AS size
    FROM report
), state AS (
    SELECT job_id, event_time, project, state,
        last_value(alloc.pool IGNORE NULLS) OVER w AS pool, last_value(size IGNORE NULLS) OVER w AS gpus
    FROM event
    WINDOW w AS (PARTITION BY job_id ORDER BY event_time, seq)
    QUALIFY seq = max(seq) OVER (PARTITION BY job_id, event_time)
), grid AS (
    SELECT job_id, TIMESTAMP '${bizdate}' + to_minutes(m) AS moment
    FROM (SELECT DISTINCT job_id FROM state), range(1440) AS minutes (m)
), usage AS (
    SELECT coalesce(team, '未归属') AS team, pool, moment, sum(gpus) AS gpus
    FROM grid
    ASOF JOIN state ON grid.job_id = state.job_id AND moment >= event_time
    JOIN dim.gpu_job_state USING (state)
    LEFT JOIN dim.gpu_project USING (project)
    WHERE holds_gpu
    GROUP BY ALL
), priced AS (
    SELECT u.*, price, greatest(gpus - coalesce(quota, 0), 0) AS burst,
        NOT EXISTS (
            FROM ods.gpu_outage AS o WHERE o.pool = u.pool AND moment >= started_at AND (ended_at IS NULL OR moment < ended_at)
        ) AS charged
    FROM usage AS u
    ASOF JOIN dim.gpu_price AS p ON p.pool = u.pool AND moment >= p.effective_at
    ASOF LEFT JOIN dim.gpu_quota AS q ON q.pool = u.pool AND q.team = u.team AND moment >= q.effective_at
)
SELECT team, pool, sum(gpus)::BIGINT AS gpu_minutes, sum(if(charged, burst, 0))::BIGINT AS burst_minutes,
    max(gpus)::INT AS peak_gpus,
    ((sum(if(charged, (2 * gpus + burst) * price, 0)) + 60) // 120 * 0.01)::DECIMAL(14, 2) AS amount, '${bizdate}' AS dt
FROM priced
GROUP BY team, pool
UNION ALL BY NAME
FROM dws.gpu_bill_daily WHERE dt <> '${bizdate}'
