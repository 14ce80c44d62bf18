-- Monthly cold-chain report. Validated: do not edit without a change request.
SET tez.queue.name=quality;

-- 1. One row for each reading of the month, from the gateway that heard it best.
INSERT OVERWRITE TABLE reading_clean
SELECT r.logger_id, r.seq, r.ts,
       cast(r.m['t'] AS DECIMAL(4,1)),
       CASE WHEN r.m['t'] > l.max_c THEN 'warm'
            WHEN r.m['t'] < l.min_c THEN 'cold'
            WHEN r.m['t'] = 'ERR' THEN 'fault'
            ELSE 'ok' END,
       cast(r.m['door'] AS BOOLEAN),
       r.m['bat'] <= 20,
       CASE WHEN date_format(r.ts, 'u') IN ('6', '7') THEN 'weekend'
            WHEN hour(r.ts) BETWEEN 6 AND 17 THEN 'day'
            ELSE 'night' END
FROM (
  SELECT logger_id, seq, cast(read_at AS TIMESTAMP) AS ts, str_to_map(payload, '\073', '=') AS m,
         row_number() OVER (PARTITION BY logger_id, seq ORDER BY rssi DESC, reading_id) AS rn
  FROM reading
) r
JOIN logger l ON l.logger_id = r.logger_id
WHERE r.rn = 1 AND date_format(r.ts, 'yyyy-MM') = '${month}';

-- 2. An excursion is an unbroken run of readings that are too warm, or too cold.
INSERT OVERWRITE TABLE excursion
SELECT e.logger_id, e.first_seq, e.state, e.started_at,
       -- Each reading stands for a quarter of an hour.
       (unix_timestamp(e.ended_at) - unix_timestamp(e.started_at)) DIV 60 + 15,
       e.readings,
       greatest(e.high - l.max_c, l.min_c - e.low),
       concat_ws('+', array(if(e.doors > 0, 'door', NULL), if(e.weak > 0, 'battery', NULL), e.first_shift))
FROM (
  SELECT logger_id, state, min(seq) AS first_seq, min(read_at) AS started_at, max(read_at) AS ended_at, count(*) AS readings,
         max(temp_c) AS high, min(temp_c) AS low, sum(cast(door_open AS INT)) AS doors, sum(cast(low_battery AS INT)) AS weak,
         min(shift) AS first_shift
  FROM (
    SELECT c.*, seq - row_number() OVER (PARTITION BY logger_id, state ORDER BY seq) AS run_no
    FROM reading_clean c
    WHERE state IN ('warm', 'cold')
  ) n
  GROUP BY logger_id, state, run_no
) e
JOIN logger l ON l.logger_id = e.logger_id;

-- 3. Each logger's month. One lot in eight is drawn for audit, and another one every month.
INSERT OVERWRITE TABLE logger_month
SELECT l.logger_id, l.site_id,
       -- Models are named like TL200 or TL200-B. Without a letter it is revision A.
       nvl(regexp_extract(l.model, '^TL[0-9]+(-([A-Z]))?$', 2), 'A'),
       nvl(s.readings, 0), s.mean_c, s.temp_var, x.minutes_out,
       l.due,
       cast(l.due <= last_day('${month}-01') AS STRING),
       hash(l.logger_id, '${month}') % 8,
       pmod(hash(l.logger_id), 8) = month('${month}-01') % 8
FROM (
  -- A service includes a calibration.
  SELECT g.*, add_months(greatest(calibrated_on, serviced_on), valid_months) AS due FROM logger g
) l
LEFT JOIN (
  SELECT logger_id, count(*) AS readings, round(avg(temp_c), 2) AS mean_c, variance(temp_c) AS temp_var
  FROM reading_clean
  GROUP BY logger_id
) s ON s.logger_id = l.logger_id
LEFT JOIN (SELECT logger_id, sum(minutes) AS minutes_out FROM excursion GROUP BY logger_id) x ON x.logger_id = l.logger_id;

-- 4. The summary, with the worst first at each grain.
INSERT OVERWRITE TABLE site_summary
SELECT grain, region, kind, loggers, audited, minutes_out, spread, revisions,
       rank() OVER (PARTITION BY grain ORDER BY minutes_out DESC)
FROM (
  SELECT cast(grouping__id AS INT) AS grain, region, kind, count(*) AS loggers, sum(if(audited, 1, 0)) AS audited,
         sum(minutes_out) AS minutes_out, std(mean_c) AS spread, concat_ws('/', sort_array(collect_set(revision))) AS revisions
  FROM (
    SELECT s.region, s.kind, m.audited, m.minutes_out, m.mean_c, m.revision
    FROM logger_month m LEFT JOIN site s ON s.site_id = m.site_id
  ) j
  GROUP BY region, kind GROUPING SETS ((region, kind), (region), (kind), ())
) g;
