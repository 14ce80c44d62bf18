-- All that the page needs of an event fits in two bytes, and two more for the first of a run: a user's events on one
-- platform and day, close together. The stream of these words is in order of day and user, one row to a page.
--   under 27648   gap * 9 + type: a later event of the run
--   from 27648    27648 + ((advance * 2 + high) * 12 + plan * 3 + platform) * 9 + type: the first event of a run.
--                 `advance` moves the key, which is day * 40000 + user. Its second is high * 65536 + an entry of `starts`.
--   65535         moves the key by 175
SET work_mem = '200MB';

CREATE TEMPORARY TABLE types AS
SELECT event_type_id, name, (row_number() OVER (ORDER BY name) - 1)::int AS type FROM event_types WHERE NOT is_passive;

CREATE TEMPORARY TABLE words AS
WITH actions AS (
    SELECT (occurred_at::date - DATE '2024-01-01') * 40000 + user_id - 1 AS key,
        (array_position('{free,pro,team,enterprise}'::text[], plan) - 1) * 3 + platform_id - 1 AS segment,
        date_part('epoch', occurred_at::time)::int AS second, type
    FROM events JOIN users USING (user_id) JOIN types USING (event_type_id)
    WHERE NOT is_internal
), steps AS (
    SELECT *, key - lag(key, 1, 0) OVER stream AS advance, second - lag(second) OVER stream AS gap,
        segment = lag(segment) OVER stream AS same_segment, row_number() OVER stream AS place
    FROM actions WINDOW stream AS (ORDER BY key, segment, second)
)
SELECT place, key, advance, CASE WHEN begins THEN second % 65536 END AS start,
    CASE WHEN begins THEN 27648 + ((advance % 175 * 2 + second / 65536) * 12 + segment) * 9 ELSE gap * 9 END + type AS word
FROM steps, LATERAL (SELECT (advance = 0 AND same_segment AND gap < 3072) IS NOT TRUE AS begins) AS run;

-- A page ends with a whole run.
CREATE TEMPORARY TABLE paged AS
SELECT *, max(CASE WHEN start IS NOT NULL THEN (size / 3990)::int END) OVER (ORDER BY place) AS page
FROM (
    SELECT *, sum(1 + advance / 175 + (start IS NOT NULL)::int) OVER (ORDER BY place) AS size FROM words
) AS sized;

CREATE TABLE stream (key int, words smallint[], starts smallint[], names text[]);
ALTER TABLE stream ALTER words SET STORAGE MAIN, ALTER starts SET STORAGE MAIN;
-- The first row is the directory, filled in below: the page where each day begins and the one after it ends.
INSERT INTO stream
SELECT -1, array_fill(0, ARRAY[180]), array_fill(0, ARRAY[180]),
    ARRAY(SELECT name FROM generate_series(0, 8) AS type LEFT JOIN types USING (type) ORDER BY type)
    || ARRAY(SELECT name FROM generate_series(1, 3) AS platform_id LEFT JOIN platforms USING (platform_id) ORDER BY platform_id);
INSERT INTO stream
SELECT min(key - advance), array_agg(CASE move WHEN 0 THEN word ELSE 65535 END - 32768 ORDER BY place, move DESC),
    array_agg(start - 32768 ORDER BY place) FILTER (WHERE start IS NOT NULL AND move = 0)
FROM (SELECT *, generate_series(0, advance / 175) AS move FROM paged) AS moved
GROUP BY page ORDER BY page;
CREATE INDEX stream_order ON stream (key);
CLUSTER stream USING stream_order;
UPDATE stream SET (words, starts) = (
    SELECT array_agg(first ORDER BY day), array_agg(last + 1 ORDER BY day)
    FROM (
        SELECT day, coalesce(max(page) FILTER (WHERE key < day * 40000), 0) AS first,
            max(page) FILTER (WHERE key < (day + 1) * 40000) AS last
        FROM generate_series(0, 179) AS day, (SELECT key, (ctid::text::point)[0] AS page FROM stream) AS pages
        GROUP BY day
    ) AS days
)
WHERE key = -1;
CLUSTER stream USING stream_order;
DROP INDEX stream_order;

-- The load left empty pages at the end of these.
VACUUM FULL events, users;

-- @workload
-- Every function, operator and type costs pages of the catalogue, so this makes do with few, and with their exact types.
WITH directory AS MATERIALIZED (
    SELECT DATE '${from_day}' - DATE '2024-01-01' AS from_day, DATE '${to_day}' - DATE '2024-01-01' AS to_day, *
    FROM stream WHERE ctid < '(0,2)'
), decoded AS (
    SELECT event.*
    FROM directory, LATERAL (
        SELECT * FROM stream
        WHERE ctid > format('(%s,0)', directory.words[from_day + 1])::tid
            AND ctid < format('(%s,0)', directory.starts[to_day + 1])::tid AND names IS NULL
        OFFSET 0
    ) AS page, LATERAL (
        SELECT key, word % 9 AS type, first_value(head) OVER run % 12 AS segment,
            page.starts[runs]::int + 32768 + first_value(head) OVER run / 12 % 2 * 65536
            + (sum(CASE WHEN head IS NULL THEN word / 9 ELSE 0 END) OVER run)::int AS second
        FROM (
            SELECT place::int, word, head,
                (sum(CASE WHEN word = 65535 THEN 175 ELSE head / 24 END) OVER so_far)::int + page.key AS key,
                (sum(CASE WHEN word < 65535 AND head IS NOT NULL THEN 1 END) OVER so_far)::int AS runs
            FROM unnest(page.words) WITH ORDINALITY AS stored (short, place),
                LATERAL (SELECT short::int + 32768 AS word) AS unsigned,
                LATERAL (SELECT CASE WHEN word > 27647 THEN word / 9 - 3072 END AS head) AS heads
            WINDOW so_far AS (ORDER BY place::int ROWS UNBOUNDED PRECEDING)
        ) AS counted
        WHERE word < 65535
        WINDOW run AS (PARTITION BY runs ORDER BY place ROWS UNBOUNDED PRECEDING)
        OFFSET 0
    ) AS event
    WHERE event.key > from_day * 40000 - 1 AND event.key < (to_day + 1) * 40000
), actions AS MATERIALIZED (
    SELECT key % 40000 + 1 AS id, key / 40000 * 86400 + second AS second, segment,
        CASE (SELECT names FROM directory)[type + 1]
            WHEN '${step_1}' THEN 1 WHEN '${step_2}' THEN 2 WHEN '${step_3}' THEN 3
        END AS step
    FROM decoded
), attempts AS (
    -- Within a second, later steps come first, so that they see only what is strictly earlier.
    SELECT id, step, second, began,
        max(CASE WHEN step = 2 THEN began END) OVER (PARTITION BY id ORDER BY second * 4 - step) AS continued
    FROM (
        SELECT id, step, second,
            max(CASE WHEN step = 1 THEN second END) OVER (PARTITION BY id ORDER BY second * 4 - step) AS began
        FROM actions WHERE step IS NOT NULL
    ) AS begun
), old_reach AS (DELETE FROM reach), old_funnel AS (DELETE FROM funnel), old_quiet AS (DELETE FROM quiet_users),
new_reach AS (
    INSERT INTO reach
    SELECT (ARRAY['free', 'pro', 'team', 'enterprise'])[segment / 3 + 1], (SELECT names FROM directory)[segment % 3 + 10],
        count(DISTINCT id)
    FROM actions GROUP BY segment
), new_funnel AS (
    INSERT INTO funnel
    SELECT step, count(DISTINCT id)
    FROM (
        SELECT step, id FROM attempts
        WHERE CASE step WHEN 1 THEN second WHEN 2 THEN began ELSE continued END > second - ${window_minutes} * 60 - 1
        UNION ALL VALUES (1, NULL::int), (2, NULL), (3, NULL)
    ) AS reached
    GROUP BY step
)
INSERT INTO quiet_users
SELECT id, to_timestamp(1704067200 + max(second)), count(*), count(DISTINCT second / 86400)
FROM actions
WHERE id = ANY ('{${watchlist}}'::int[])
GROUP BY id
ORDER BY max(second), id
LIMIT 5;
