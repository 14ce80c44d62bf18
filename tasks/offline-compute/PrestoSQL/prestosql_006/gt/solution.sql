INSERT INTO ads.oncall_pay
WITH revision AS (
  SELECT *, min(saved_at) OVER history AS created_at, max(revision) OVER history AS last_revision
  FROM ods.oncall_override
  WINDOW history AS (PARTITION BY rotation_id, override_id)  -- ids repeat between rotations
), layer AS (  -- shifts lie under every override
  SELECT rotation_id, person, TIMESTAMP '1970-01-01 00:00:00.000' AS priority,
    ARRAY[CAST(starts_local AS varchar),
      coalesce(CAST(lead(starts_local) OVER (PARTITION BY rotation_id ORDER BY starts_local) AS varchar), '2100-01-01 00:00')] AS span
  FROM ods.oncall_shift
  UNION ALL
  SELECT rotation_id, person, created_at, ARRAY[starts, ends]
  FROM revision WHERE revision = last_revision AND state <> 'cancelled'
), timed AS (  -- times become quarter hours since the epoch
  SELECT l.rotation_id, l.person, l.priority, r.hourly_cents,
    CAST(to_unixtime(TIMESTAMP '${month}-01 00:00:00 UTC') AS bigint) / 900 AS month_start,
    transform(l.span, t -> CAST(CASE
      WHEN regexp_like(t, '^\d+$') THEN CAST(t AS double) / IF(length(t) > 10, 1000, 1)
      WHEN t LIKE '%T%' THEN to_unixtime(from_iso8601_timestamp(t))
      ELSE to_unixtime(with_timezone(CAST(t AS timestamp), r.time_zone)) END AS bigint) / 900) AS span
  FROM layer l JOIN dim.rotation r ON r.rotation_id = l.rotation_id
  WHERE cardinality(r.hourly_cents) > 0
), on_call AS (
  SELECT q, lower(max_by(person, priority)) AS person, arbitrary(hourly_cents) AS hourly_cents
  FROM timed
  CROSS JOIN UNNEST(filter(sequence(month_start - 4 * 96, month_start + 32 * 96), x -> x >= span[1] AND x < span[2])) AS g (q)
  GROUP BY rotation_id, q
), placed AS (
  SELECT e.engineer_id, c.q, max_by(a.office, a.from_utc) AS office,
    max(c.hourly_cents['night']) AS night_rate, max(c.hourly_cents['rest']) AS rest_rate,
    IF(lag(c.q, 72 * 4) OVER (PARTITION BY e.engineer_id ORDER BY c.q) = c.q - 72 * 4, 2, 1) AS factor
  FROM on_call c
  JOIN (SELECT engineer_id, lower(n) AS person FROM dim.engineer CROSS JOIN UNNEST(known_as) AS k (n)) e ON e.person = c.person
  JOIN dim.office_assignment a ON a.engineer_id = e.engineer_id AND to_unixtime(a.from_utc) <= c.q * 900
  GROUP BY 1, 2
), holiday AS (
  SELECT DISTINCT office, holiday
  FROM dim.office_calendar
  CROSS JOIN UNNEST(offices) AS o (office)
  CROSS JOIN UNNEST(sequence(first_day, coalesce(last_day, first_day))) AS d (holiday)
  WHERE kind = 'public holiday'
), clock AS (
  SELECT p.*, o.weekend, o.working_hours, CAST(from_unixtime(p.q * 900, o.time_zone) AS timestamp) AS wall
  FROM placed p JOIN dim.office o ON o.office = p.office
), judged AS (
  SELECT c.*, h.holiday IS NOT NULL OR contains(weekend, day_of_week(wall)) AS rest,
    any_match(split(working_hours, ','),
      s -> date_format(wall, '%H:%i') >= substr(s, 1, 5) AND date_format(wall, '%H:%i') < substr(s, 7)) AS working
  FROM clock c LEFT JOIN holiday h ON h.office = c.office AND h.holiday = date(c.wall)
  WHERE date_format(wall, '%Y-%m') = '${month}'
)
SELECT engineer_id, 15 * count_if(NOT rest), 15 * count_if(rest), sum(factor * IF(rest, rest_rate, night_rate)) / 4
FROM judged
WHERE rest OR NOT working
GROUP BY 1;
