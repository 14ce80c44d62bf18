DELETE FROM ticket_clock;

INSERT INTO ticket_clock
WITH spell AS (
    SELECT *, lead(happened_at, 1, TIMESTAMP '${cutoff}') OVER (PARTITION BY ticket_id ORDER BY seq) AS ended_at
    FROM ods_ticket_event WHERE happened_at < TIMESTAMP '${cutoff}'
),
target AS (
    SELECT ticket_id, arg_max(target_minutes, seq) AS target_minutes FROM spell JOIN dim_priority USING (priority) GROUP BY ALL
),
calendar AS (
    SELECT unnest(generate_series(min(happened_at)::DATE - 1, max(ended_at)::DATE + 1, INTERVAL 1 DAY))::DATE AS day FROM spell
),
shift AS (
    SELECT h.desk,
        timezone('UTC', timezone(time_zone, day + opens)) AS opens_at,
        timezone('UTC', timezone(time_zone, day + closes)) AS closes_at
    FROM calendar JOIN dim_desk_hours AS h ON iso_weekday = isodow(day) JOIN dim_desk USING (desk)
    WHERE NOT EXISTS (FROM dim_desk_holiday AS x WHERE x.holiday = day AND x.desk = h.desk)
),
piece AS (
    SELECT ticket_id, greatest(happened_at, opens_at) AS starts, date_diff('minute', starts, least(ended_at, closes_at)) AS minutes
    FROM spell JOIN dim_status USING (status) JOIN shift USING (desk)
    WHERE waiting_on = 'us' AND minutes > 0
),
running AS (
    SELECT *, sum(minutes) OVER (PARTITION BY ticket_id ORDER BY starts) AS so_far FROM piece
)
SELECT ticket_id, coalesce(sum(minutes), 0), target_minutes,
    CASE WHEN sum(minutes) > target_minutes THEN
        min(starts + to_minutes((target_minutes - so_far + minutes)::BIGINT)) FILTER (so_far >= target_minutes)
    END
FROM target LEFT JOIN running USING (ticket_id)
GROUP BY ticket_id, target_minutes;
