DELETE FROM sla_ticket_clock;
INSERT INTO sla_ticket_clock
WITH RECURSIVE lists AS (
    SELECT ticket_id, seq, JSON_OBJECTAGG(field, new_value) AS fields
    FROM hd_audit, JSON_TABLE(changes, '$[*]' COLUMNS (field VARCHAR(20) PATH '$.field', new_value VARCHAR(20) PATH '$.new')) j
    GROUP BY ticket_id, seq
), log AS (
    SELECT ticket_id, seq, event_at, COALESCE(fields, changes) AS changes FROM hd_audit LEFT JOIN lists USING (ticket_id, seq)
), ids AS (
    SELECT ticket_id AS log_id, CAST(changes ->> '$.migrated_from' AS SIGNED) AS came_from FROM log WHERE seq = 1
), lineage AS (
    SELECT log_id, log_id AS first_id, 0 AS hop FROM ids WHERE came_from IS NULL
    UNION ALL SELECT i.log_id, l.first_id, l.hop + 1 FROM lineage l JOIN ids i ON i.came_from = l.log_id
), history AS (
    -- A ticket can return to an id that it had before.
    SELECT first_id AS ticket_id, ROW_NUMBER() OVER (PARTITION BY first_id ORDER BY event_at, hop, a.seq) AS seq, event_at, changes
    FROM log a JOIN lineage ON log_id = a.ticket_id
), known AS (
    SELECT ticket_id, seq, event_at,
        CAST(COALESCE(changes ->> '$.status.to', changes ->> '$.status') AS CHAR(20)) AS status,
        CAST(COALESCE(changes ->> '$.desk.to', changes ->> '$.desk') AS CHAR(20)) AS desk,
        CAST(COALESCE(changes ->> '$.priority.to', changes ->> '$.priority') AS CHAR(20)) AS priority,
        LEAD(event_at, 1, TIMESTAMP '${as_of}') OVER (PARTITION BY ticket_id ORDER BY seq) AS until,
        MAX(seq) OVER (PARTITION BY ticket_id) AS last_seq
    FROM history WHERE event_at < TIMESTAMP '${as_of}'
), state AS (
    SELECT k.*, (SELECT MAX(valid_from) FROM hd_policy WHERE valid_from <= DATE(k.event_at)) AS valid_from
    FROM known k WHERE seq = 1
    UNION ALL
    SELECT k.ticket_id, k.seq, k.event_at, COALESCE(k.status, s.status), COALESCE(k.desk, s.desk),
        COALESCE(k.priority, s.priority), k.until, k.last_seq, s.valid_from
    FROM state s JOIN known k ON k.ticket_id = s.ticket_id AND k.seq = s.seq + 1
), days AS (
    SELECT DATE(MIN(event_at)) - INTERVAL 1 DAY AS day FROM hd_audit
    UNION ALL SELECT day + INTERVAL 1 DAY FROM days WHERE day <= DATE('${as_of}')
), shifts AS (
    SELECT desk, CONVERT_TZ(TIMESTAMP(day, opens), tz, 'UTC') AS opens,
        CONVERT_TZ(TIMESTAMP(day + INTERVAL (closes < opens) DAY, closes), tz, 'UTC') AS closes
    FROM (
        SELECT h.desk, d.day, h.opens, h.closes FROM days d JOIN hd_hours h ON h.iso_weekday = WEEKDAY(d.day) + 1
        WHERE NOT EXISTS (SELECT 1 FROM hd_holiday x WHERE x.desk = h.desk AND x.day = d.day)
        UNION ALL SELECT desk, day, opens, closes FROM hd_holiday WHERE opens IS NOT NULL
    ) local_hours JOIN hd_desk USING (desk)
), owned AS (
    SELECT state.*, cover FROM state JOIN hd_status USING (status) JOIN hd_policy USING (priority, valid_from)
    WHERE waiting_on = 'us' AND until > event_at
), pieces AS (
    SELECT ticket_id, event_at AS a, until AS b FROM owned WHERE cover = '24x7'
    UNION ALL
    SELECT ticket_id, GREATEST(event_at, opens), LEAST(until, closes) FROM owned JOIN shifts USING (desk)
    WHERE cover <> '24x7' AND opens < until AND closes > event_at
), clock AS (
    SELECT ticket_id, b, SUM(TIMESTAMPDIFF(MINUTE, a, b)) OVER (PARTITION BY ticket_id ORDER BY a) AS used FROM pieces
), targets AS (
    SELECT ticket_id, CAST(target_hours * 60 AS SIGNED) AS target
    FROM state JOIN hd_policy USING (priority, valid_from) WHERE seq = last_seq
)
SELECT ticket_id, COALESCE(MAX(used), 0), target,
    IF(MAX(used) > target, MIN(IF(used >= target, b - INTERVAL (used - target) MINUTE, NULL)), NULL)
FROM targets LEFT JOIN clock USING (ticket_id) GROUP BY ticket_id, target;
