-- Every boundary in the data is on a half hour, so the clock is counted in half-hour ticks.
WITH RECURSIVE log AS (
    SELECT ticket_id, seq, event_at, CASE WHEN json_type(changes::JSON) = 'ARRAY'
        THEN to_json(map(changes::JSON ->> '$[*].field', changes::JSON ->> '$[*].new')) ELSE changes::JSON END AS changes
    FROM hd_audit
), origin AS (
    SELECT DISTINCT ticket_id AS log_id, ticket_id AS first_id, 0 AS hops FROM hd_audit
    UNION ALL
    SELECT log_id, (changes::JSON ->> '$.migrated_from')::INT, hops + 1
    FROM origin JOIN log ON ticket_id = first_id WHERE seq = 1 AND (changes::JSON ->> '$.migrated_from') IS NOT NULL
), events AS (
    SELECT first_id AS ticket_id, epoch(event_at)::BIGINT * 10000 + hops * 100 + seq AS seq, event_at, changes
    FROM log JOIN (SELECT log_id, arg_max(first_id, hops) AS first_id, max(hops) AS hops FROM origin GROUP BY 1) ON log_id = ticket_id
), known AS (
    SELECT ticket_id, seq, event_at,
        coalesce(changes::JSON ->> '$.status.to', changes::JSON ->> '$.status') AS status,
        coalesce(changes::JSON ->> '$.desk.to', changes::JSON ->> '$.desk') AS desk,
        coalesce(changes::JSON ->> '$.priority.to', changes::JSON ->> '$.priority') AS priority
    FROM events WHERE event_at < TIMESTAMP '${as_of}'
), tickets AS (
    SELECT *, (SELECT max(valid_from) FROM hd_policy WHERE valid_from <= opened::DATE) AS valid_from
    FROM (SELECT ticket_id, min(event_at) AS opened, arg_max(priority, seq) AS priority FROM known GROUP BY 1)
), ticks AS (
    SELECT ticket_id, valid_from, tick, arg_max(status, seq) AS status, arg_max(desk, seq) AS desk, arg_max(priority, seq) AS priority
    FROM (SELECT ticket_id, valid_from, unnest(range(opened::TIMESTAMP, TIMESTAMP '${as_of}', INTERVAL 30 MINUTE)) AS tick FROM tickets)
    JOIN known USING (ticket_id) WHERE event_at <= tick GROUP BY ALL
), running AS (
    SELECT ticket_id, list(tick ORDER BY tick) AS ticks
    FROM (SELECT *, timezone(tz, timezone('UTC', tick)) AS wall FROM ticks JOIN hd_desk USING (desk)) t
    JOIN hd_status USING (status) JOIN hd_policy USING (priority, valid_from)
    LEFT JOIN hd_holiday x ON x.desk = t.desk AND x.day = wall::DATE
    WHERE waiting_on = 'us' AND (cover = '24x7' OR CASE WHEN x.day IS NOT NULL
        THEN wall::TIME >= x.opens::VARCHAR::TIME AND wall::TIME < x.closes::VARCHAR::TIME
        ELSE EXISTS (SELECT 1 FROM hd_hours h WHERE h.desk = t.desk AND iso_weekday = isodow(wall)
            AND wall::TIME >= h.opens::VARCHAR::TIME AND (wall::TIME < h.closes::VARCHAR::TIME OR h.closes < h.opens)) END
        OR EXISTS (SELECT 1 FROM hd_hours h WHERE h.desk = t.desk AND iso_weekday = isodow(wall::DATE - 1)
            AND h.closes < h.opens AND wall::TIME < h.closes::VARCHAR::TIME)
        AND NOT EXISTS (SELECT 1 FROM hd_holiday y WHERE y.desk = t.desk AND y.day = wall::DATE - 1))
    GROUP BY 1
)
SELECT ticket_id, coalesce(len(ticks), 0) * 30 AS used_minutes, (target_hours * 60)::INT AS target_minutes,
    CASE WHEN used_minutes > target_minutes THEN ticks[target_minutes // 30] + INTERVAL 30 MINUTE END AS breached_at
FROM tickets JOIN hd_policy USING (priority, valid_from) LEFT JOIN running USING (ticket_id)
