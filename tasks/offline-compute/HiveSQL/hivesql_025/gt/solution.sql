CREATE TEMPORARY VIEW old_version AS
SELECT z.*
FROM dim.server_owner_zip z
JOIN (
  -- A partition can be left over from an attempt that died.
  SELECT max(partition_value) AS dt
  FROM ops.job_log
  WHERE job = 'owner_zip' AND message = 'published' AND partition_value < '${bizdate}'
) b ON b.dt = z.version_dt;

WITH ticket AS (
  -- The summaries show that the portal stores the day after the last.
  SELECT server_id, from_team, team, ticket_id, changed_at, first_day,
         nvl(cast(date_add(last_day, if(form = 'portal', 0, 1)) AS STRING), '9999-12-31') AS day_after
  FROM (
    SELECT *, row_number() OVER (PARTITION BY form, ticket_id ORDER BY changed_at DESC) AS nth
    FROM ods.owner_ticket
    WHERE substr(changed_at, 1, 10) <= '${bizdate}'
  ) t
  WHERE nth = 1 AND state = 'approved'
), overlaid AS (
  SELECT o.server_id, o.team, o.valid_from, o.valid_to,
         sort_array(collect_list(if(t.ticket_id IS NULL, NULL,
                                    struct(t.changed_at, t.ticket_id, t.from_team, t.team, t.first_day, t.day_after)))) AS tickets
  FROM old_version o
  LEFT JOIN ticket t ON nvl(t.server_id, o.server_id) = o.server_id AND substr(t.changed_at, 1, 10) > o.version_dt
  GROUP BY o.server_id, o.team, o.valid_from, o.valid_to
), piece AS (
  -- Each old period is cut wherever a ticket begins or ends, so that a ticket covers all of a piece or none.
  SELECT server_id, cut AS valid_from,
         nvl(lead(cut) OVER (PARTITION BY server_id, overlaid.valid_from ORDER BY cut), valid_to) AS valid_to,
         aggregate(filter(tickets, t -> t.first_day <= cut AND cut < t.day_after), overlaid.team,
                   (holder, t) -> if(nvl(t.from_team, holder) = holder, t.team, holder)) AS team
  FROM overlaid
  LATERAL VIEW explode(array_distinct(concat(array(valid_from), tickets.first_day, tickets.day_after))) cuts AS cut
  WHERE cut >= overlaid.valid_from AND cut < overlaid.valid_to
), numbered AS (
  SELECT *, sum(starts) OVER (PARTITION BY server_id ORDER BY valid_from) AS period_no
  FROM (
    SELECT *, if(lag(team) OVER w = team AND lag(valid_to) OVER w = valid_from, 0, 1) AS starts
    FROM piece
    WINDOW w AS (PARTITION BY server_id ORDER BY valid_from)
  ) p
)
INSERT OVERWRITE TABLE dim.server_owner_zip PARTITION (version_dt = '${bizdate}')
SELECT server_id, team, min(valid_from), max(valid_to) FROM numbered GROUP BY server_id, team, period_no;

WITH moved AS (
  SELECT n.team AS gainer, o.team AS loser, s.daily_rent,
         to_date(greatest(n.valid_from, o.valid_from)) AS first_day,
         date_sub(least(n.valid_to, o.valid_to, cast(trunc('${bizdate}', 'MM') AS STRING)), 1) AS last_day
  FROM dim.server_owner_zip n
  JOIN old_version o ON o.server_id = n.server_id AND o.team <> n.team
  JOIN dim.server s ON s.server_id = n.server_id
  WHERE n.version_dt = '${bizdate}'
)
INSERT OVERWRITE TABLE ads.rent_adjustment PARTITION (version_dt = '${bizdate}')
SELECT team, date_format(moved_day, 'yyyy-MM'), count_if(sign = 1), count_if(sign = -1), sum(sign * daily_rent)
FROM moved
LATERAL VIEW explode(if(first_day <= last_day, sequence(first_day, last_day), array())) days AS moved_day
LATERAL VIEW stack(2, gainer, 1, loser, -1) sides AS team, sign
GROUP BY team, date_format(moved_day, 'yyyy-MM');
