CREATE TEMPORARY TABLE old_version AS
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
  SELECT o.server_id, o.team AS old_team, o.valid_from, o.valid_to, t.first_day, t.day_after,
         concat(t.changed_at, lpad(cast(t.ticket_id AS STRING), 20, '0'),
                '|', nvl(t.from_team, '*'), '>', t.team, '|') AS move
  FROM old_version o
  LEFT JOIN ticket t ON nvl(t.server_id, o.server_id) = o.server_id AND substr(t.changed_at, 1, 10) > o.version_dt
), cut_period AS (
  -- Each old period is cut wherever a ticket begins or ends, so that a ticket covers all of a piece or none.
  SELECT DISTINCT server_id, valid_from, cut
  FROM overlaid
  LATERAL VIEW explode(array(valid_from, first_day, day_after)) cuts AS cut
  WHERE cut >= valid_from AND cut < valid_to
), history AS (
  -- A piece's moves in order, each as "sort key|giver>taker|", where the giver * stands for anybody.
  SELECT c.server_id, c.valid_from AS period_from, o.valid_to AS period_to, c.cut,
         concat('|*>', o.old_team, '|',
                concat_ws('', sort_array(collect_list(if(o.first_day <= c.cut AND c.cut < o.day_after, o.move, ''))))) AS moves
  FROM cut_period c
  JOIN overlaid o ON o.server_id = c.server_id AND o.valid_from = c.valid_from
  GROUP BY c.server_id, c.valid_from, o.valid_to, o.old_team, c.cut
), piece AS (
  -- The pattern replays the moves. Its group is the holder so far, and takes a move's taker if the giver is * or itself.
  SELECT server_id, cut AS valid_from,
         nvl(lead(cut) OVER (PARTITION BY server_id, period_from ORDER BY cut), period_to) AS valid_to,
         regexp_extract(moves, '^(?:[^|]*[|](?:(?:[*]|\\1)>([^|]+)|[^|]+)[|])*$', 1) AS team
  FROM history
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
  SELECT n.team AS gainer, o.team AS loser, s.daily_rent, greatest(n.valid_from, o.valid_from) AS first_day,
         datediff(least(n.valid_to, o.valid_to, cast(trunc('${bizdate}', 'MM') AS STRING)),
                  greatest(n.valid_from, o.valid_from)) AS day_cnt
  FROM dim.server_owner_zip n
  JOIN old_version o ON o.server_id = n.server_id AND o.team <> n.team
  JOIN dim.server s ON s.server_id = n.server_id
  WHERE n.version_dt = '${bizdate}'
), booked AS (
  SELECT team, sign, daily_rent, date_format(date_add(first_day, day_no), 'yyyy-MM') AS bill_month
  FROM (SELECT * FROM moved WHERE day_cnt > 0) m
  LATERAL VIEW posexplode(split(space(day_cnt - 1), ' ')) d AS day_no, blank
  LATERAL VIEW stack(2, gainer, 1, loser, -1) sides AS team, sign
)
INSERT OVERWRITE TABLE ads.rent_adjustment PARTITION (version_dt = '${bizdate}')
SELECT team, bill_month, sum(if(sign = 1, 1, 0)), sum(if(sign = -1, 1, 0)), sum(sign * daily_rent)
FROM booked
GROUP BY team, bill_month;
