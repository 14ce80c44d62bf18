-- A regular join loses event time, so the windows close first, by route.
CREATE TEMPORARY VIEW route_minute AS
SELECT window_start, route_id,
       COUNT(*) AS requests,
       COUNT(*) FILTER (WHERE status_code >= 500 OR status_code = 0) AS server_errors,
       COUNT(*) FILTER (WHERE latency_ms >= 1000 OR latency_ms IS NULL) AS slow_requests,
       MAX(latency_ms) AS max_latency_ms
FROM TABLE(TUMBLE(TABLE gateway_requests, DESCRIPTOR(event_time), INTERVAL '1' MINUTE))
GROUP BY window_start, window_end, route_id;

INSERT INTO service_minute_health
SELECT m.window_start, COALESCE(r.service, 'unrouted'),
       SUM(m.requests), SUM(m.server_errors), SUM(m.slow_requests), MAX(m.max_latency_ms)
FROM route_minute m
LEFT JOIN dim_route r ON r.route_id = m.route_id
WHERE r.route_kind IS NULL OR r.route_kind <> 'probe'
GROUP BY m.window_start, COALESCE(r.service, 'unrouted');
