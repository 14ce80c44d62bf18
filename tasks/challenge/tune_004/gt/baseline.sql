DELETE FROM zone_totals;
INSERT INTO zone_totals
SELECT COUNT(*), COALESCE(SUM(fare_cents), 0)
FROM rides
WHERE x_m >= ${west} AND x_m < ${east} AND y_m >= ${south} AND y_m < ${north};

DELETE FROM period_totals;
INSERT INTO period_totals
SELECT COUNT(*), COALESCE(SUM(fare_cents), 0)
FROM rides
WHERE started_at >= '${from_time}' AND started_at < '${to_time}';

DELETE FROM overdue_rides;
INSERT INTO overdue_rides
SELECT ride_id, scooter_id, TIMESTAMPDIFF(MINUTE, started_at, '${to_time}')
FROM rides
WHERE seconds > 14400
    AND started_at <= '${to_time}' - INTERVAL 4 HOUR
    AND started_at + INTERVAL seconds SECOND > '${to_time}';
