SET @now = TIMESTAMP '${check_time}';

DELETE FROM bak_overdue;
INSERT INTO bak_overdue
SELECT instance_id, latest, TIMESTAMPDIFF(HOUR, latest, @now)
FROM db_instance JOIN bak_policy USING (tier)
LEFT JOIN (
    SELECT instance_id, MAX(started_at) AS latest FROM bak_job
    WHERE kind = '全量' AND result = '成功' AND size_mb > 0 AND finished_at <= @now GROUP BY instance_id
) good USING (instance_id)
WHERE state = '运行中' AND (latest IS NULL OR latest + INTERVAL max_age_hours HOUR < @now);
