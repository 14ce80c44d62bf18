SELECT instance_id, last_backup_at, date_sub('hour', last_backup_at, TIMESTAMP '${check_time}') AS age_hours
FROM (
    SELECT *, (
        SELECT max(started_at) FROM bak_job j WHERE j.instance_id = i.instance_id
            AND kind = '全量' AND result = '成功' AND size_mb > 0 AND finished_at <= TIMESTAMP '${check_time}'
    ) AS last_backup_at
    FROM db_instance i WHERE state = '运行中'
) JOIN bak_policy USING (tier)
WHERE coalesce(date_sub('second', last_backup_at, TIMESTAMP '${check_time}') > max_age_hours * 3600, true)
