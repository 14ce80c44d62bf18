-- 有界的 OVER 窗口会接收“比本依赖已有调用都新”的迟到记录，所以先按水位线过滤。
CREATE TEMPORARY VIEW calls AS
SELECT caller_app, provider_app, finish_time,
       CASE WHEN call_result IN ('超时', '连接异常', '系统异常') THEN 'failed'
            WHEN cost_ms >= 0.8 * COALESCE(NULLIF(timeout_ms, 0), 1000) THEN 'slow' ELSE 'fine' END AS verdict
FROM dwd_rpc_call
WHERE call_result <> '本地限流'
  AND (CURRENT_WATERMARK(finish_time) IS NULL OR finish_time > CURRENT_WATERMARK(finish_time));

CREATE TEMPORARY VIEW judged AS
SELECT *, call_cnt >= 10 AND (fail_cnt >= 0.5 * call_cnt OR fail_cnt + slow_cnt >= 0.7 * call_cnt) AS tripped
FROM (
  SELECT caller_app, provider_app, finish_time, COUNT(*) OVER w AS call_cnt,
         SUM(CASE verdict WHEN 'failed' THEN 1 ELSE 0 END) OVER w AS fail_cnt,
         SUM(CASE verdict WHEN 'slow' THEN 1 ELSE 0 END) OVER w AS slow_cnt
  FROM calls
  WINDOW w AS (PARTITION BY caller_app, provider_app ORDER BY finish_time ROWS BETWEEN 19 PRECEDING AND CURRENT ROW)
);

INSERT INTO dwd_breaker_switch
SELECT s.caller_app, s.provider_app, s.switch_time, CASE WHEN s.tripped THEN '熔断' ELSE '正常' END,
       s.call_cnt, s.fail_cnt, s.slow_cnt, COALESCE(a.owner_team, '待认领')
FROM (
  SELECT caller_app, provider_app, CAST(finish_time AS TIMESTAMP(3)) AS switch_time, tripped, call_cnt, fail_cnt, slow_cnt,
         LAG(tripped) OVER (PARTITION BY caller_app, provider_app ORDER BY finish_time) AS was_tripped
  FROM judged
) s
LEFT JOIN dim_app a ON LOWER(a.app_name) = LOWER(s.provider_app)
WHERE s.tripped <> COALESCE(s.was_tripped, FALSE);
