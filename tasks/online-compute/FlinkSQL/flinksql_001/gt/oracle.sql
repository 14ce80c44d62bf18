WITH arrived AS (
  SELECT *, date_trunc('minute', event_time) AS window_start, max(event_time) OVER (ORDER BY seq) AS newest
  FROM gateway_requests
)
SELECT window_start, coalesce(service, 'unrouted') AS service, count(*) AS requests,
       count(*) FILTER (status_code = 0 OR status_code // 100 = 5) AS server_errors,
       count(*) FILTER (status_code = 0 OR latency_ms >= 1000) AS slow_requests,
       max(latency_ms) AS max_latency_ms
FROM arrived LEFT JOIN dim_route USING (route_id)
WHERE newest < window_start + INTERVAL 80 SECOND AND route_kind IS DISTINCT FROM 'probe'
GROUP BY 1, 2
