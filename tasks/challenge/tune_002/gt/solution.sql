-- Accounts pay mostly within small circles, which no column names. Label propagation finds them, and transfers is sorted so
-- that a circle's rows share a few pages. A directory lists the pages that have each account's payments and receipts.
SET work_mem = '200MB';

CREATE TEMPORARY TABLE links AS
WITH pairs AS (SELECT DISTINCT payer_id, payee_id FROM transfers),
hubs AS (SELECT account_id FROM accounts WHERE is_clearing)
SELECT unnest(ARRAY[payer_id, payee_id]) AS id, unnest(ARRAY[payee_id, payer_id]) AS other
FROM pairs WHERE payer_id NOT IN (TABLE hubs) AND payee_id NOT IN (TABLE hubs);
CREATE TEMPORARY TABLE circles AS SELECT account_id AS id, account_id AS circle FROM accounts;
ANALYZE links, circles;

DO $$
BEGIN
    FOR round IN 1..7 LOOP
        UPDATE circles SET circle = best.circle
        FROM (
            SELECT links.id, (max(votes * 32768 + circle) % 32768)::int AS circle
            FROM (
                SELECT links.id, circle, count(*) AS votes FROM links JOIN circles ON circles.id = other GROUP BY 1, 2
            ) AS links
            GROUP BY 1
        ) AS best
        WHERE best.id = circles.id AND best.circle <> circles.circle;
    END LOOP;
END $$;

-- Accounts are numbered by branch and circle, where a circle's branch is that of most of its members.
CREATE TEMPORARY TABLE places AS
WITH homes AS (
    SELECT circle, mode() WITHIN GROUP (ORDER BY branch_id) AS home FROM circles JOIN accounts ON account_id = id GROUP BY 1
)
SELECT id, is_clearing, circle, home, (row_number() OVER (ORDER BY home, circle, id) - 1)::int AS place
FROM circles JOIN homes USING (circle) JOIN accounts ON account_id = id;
ANALYZE places;

-- A transfer is stored with its payer, or with its payee if the payer is a clearing account.
CREATE TABLE sorted (LIKE transfers);
INSERT INTO sorted
SELECT transfers.*
FROM transfers JOIN places AS payer ON payer.id = payer_id JOIN places AS payee ON payee.id = payee_id
ORDER BY CASE WHEN payer.is_clearing THEN payee.place ELSE payer.place END, payer_id, payee_id, sent_on;
DROP TABLE transfers;
ALTER TABLE sorted RENAME TO transfers;

-- A word is an account, a direction and a page. A row has the words of 8 neighbours, and a clearing account has none.
CREATE TABLE directory (words int[]);
ALTER TABLE directory ALTER words SET STORAGE MAIN;
CREATE TEMPORARY TABLE lists AS
SELECT place / 8 AS list, array_agg(id * 65536 + inward * 32768 + page) AS words
FROM (
    SELECT DISTINCT unnest(ARRAY[payer_id, payee_id]) AS id, unnest(ARRAY[0, 1]) AS inward, page
    FROM (SELECT DISTINCT payer_id, payee_id, (ctid::text::point)[0]::int AS page FROM transfers) AS pairs
) AS entries
JOIN places USING (id)
WHERE NOT is_clearing
GROUP BY 1;
INSERT INTO directory SELECT words FROM lists ORDER BY list;

-- The page of the directory that has each account, as one byte.
CREATE TABLE homes (pages bytea);
INSERT INTO homes
SELECT string_agg(set_byte('\x00', 0, coalesce(page, 255)), '' ORDER BY id)
FROM generate_series(0, 25000) AS id
LEFT JOIN (SELECT DISTINCT unnest(words) >> 16 AS id, (ctid::text::point)[0]::int AS page FROM directory) AS found USING (id);

-- @workload
-- Each hop reads the pages that it needs and that no earlier hop has read. A key is an account times 2, plus 1 if inward.
WITH home AS MATERIALIZED (SELECT pages || '' AS pages FROM homes),
reached_0 AS (SELECT id * 2 + inward AS key FROM unnest(ARRAY[${accounts}]) AS id, unnest(ARRAY[0, 1]) AS inward),

lists_1 AS (SELECT DISTINCT get_byte((TABLE home), key >> 1) AS page FROM reached_0),
words_1 AS (
    SELECT unnest(words) AS word FROM lists_1, LATERAL (
        SELECT words FROM directory
        WHERE ctid > format('(%s,0)', page)::tid AND ctid < format('(%s,999)', page)::tid OFFSET 0
    ) AS list
),
pages_1 AS (
    SELECT DISTINCT word & 32767 AS page FROM (TABLE words_1) AS words
    WHERE word >> 15 IN (TABLE reached_0)
),
rows_1 AS (
    SELECT edge.* FROM pages_1, LATERAL (
        SELECT payer_id, payee_id, amount_cents FROM transfers
        WHERE ctid > format('(%s,0)', page)::tid AND ctid < format('(%s,999)', page)::tid
            AND sent_on >= '${from_day}' AND sent_on <= '${to_day}' OFFSET 0
    ) AS edge
),
followed_1 AS (
    SELECT 1 AS hop, target, amount_cents FROM (TABLE rows_1) AS edges,
        LATERAL (VALUES (payer_id * 2, payee_id * 2), (payee_id * 2 + 1, payer_id * 2 + 1)) AS ends (source, target)
    WHERE source IN (SELECT key FROM reached_0 WHERE get_byte((TABLE home), key >> 1) < 255)
),
reached_1 AS (SELECT target AS key FROM followed_1 EXCEPT (TABLE reached_0)),

lists_2 AS (SELECT DISTINCT get_byte((TABLE home), key >> 1) AS page FROM reached_1 EXCEPT (TABLE lists_1)),
words_2 AS (
    SELECT unnest(words) AS word FROM lists_2, LATERAL (
        SELECT words FROM directory
        WHERE ctid > format('(%s,0)', page)::tid AND ctid < format('(%s,999)', page)::tid OFFSET 0
    ) AS list
),
pages_2 AS (
    SELECT DISTINCT word & 32767 AS page FROM (TABLE words_1 UNION ALL TABLE words_2) AS words
    WHERE word >> 15 IN (TABLE reached_1) EXCEPT (TABLE pages_1)
),
rows_2 AS (
    SELECT edge.* FROM pages_2, LATERAL (
        SELECT payer_id, payee_id, amount_cents FROM transfers
        WHERE ctid > format('(%s,0)', page)::tid AND ctid < format('(%s,999)', page)::tid
            AND sent_on >= '${from_day}' AND sent_on <= '${to_day}' OFFSET 0
    ) AS edge
),
followed_2 AS (
    SELECT 2 AS hop, target, amount_cents FROM (TABLE rows_1 UNION ALL TABLE rows_2) AS edges,
        LATERAL (VALUES (payer_id * 2, payee_id * 2), (payee_id * 2 + 1, payer_id * 2 + 1)) AS ends (source, target)
    WHERE source IN (SELECT key FROM reached_1 WHERE get_byte((TABLE home), key >> 1) < 255)
),
reached_2 AS (SELECT target AS key FROM followed_2 EXCEPT (TABLE reached_0 UNION ALL TABLE reached_1)),

lists_3 AS (SELECT DISTINCT get_byte((TABLE home), key >> 1) AS page FROM reached_2 EXCEPT (TABLE lists_1 UNION ALL TABLE lists_2)),
words_3 AS (
    SELECT unnest(words) AS word FROM lists_3, LATERAL (
        SELECT words FROM directory
        WHERE ctid > format('(%s,0)', page)::tid AND ctid < format('(%s,999)', page)::tid OFFSET 0
    ) AS list
),
pages_3 AS (
    SELECT DISTINCT word & 32767 AS page FROM (TABLE words_1 UNION ALL TABLE words_2 UNION ALL TABLE words_3) AS words
    WHERE word >> 15 IN (TABLE reached_2) EXCEPT (TABLE pages_1 UNION ALL TABLE pages_2)
),
rows_3 AS (
    SELECT edge.* FROM pages_3, LATERAL (
        SELECT payer_id, payee_id, amount_cents FROM transfers
        WHERE ctid > format('(%s,0)', page)::tid AND ctid < format('(%s,999)', page)::tid
            AND sent_on >= '${from_day}' AND sent_on <= '${to_day}' OFFSET 0
    ) AS edge
),
followed_3 AS (
    SELECT 3 AS hop, target, amount_cents FROM (TABLE rows_1 UNION ALL TABLE rows_2 UNION ALL TABLE rows_3) AS edges,
        LATERAL (VALUES (payer_id * 2, payee_id * 2), (payee_id * 2 + 1, payer_id * 2 + 1)) AS ends (source, target)
    WHERE source IN (SELECT key FROM reached_2 WHERE get_byte((TABLE home), key >> 1) < 255)
),
reached_3 AS (SELECT target AS key FROM followed_3 EXCEPT (TABLE reached_0 UNION ALL TABLE reached_1 UNION ALL TABLE reached_2)),

lists_4 AS (SELECT DISTINCT get_byte((TABLE home), key >> 1) AS page FROM reached_3 EXCEPT (TABLE lists_1 UNION ALL TABLE lists_2 UNION ALL TABLE lists_3)),
words_4 AS (
    SELECT unnest(words) AS word FROM lists_4, LATERAL (
        SELECT words FROM directory
        WHERE ctid > format('(%s,0)', page)::tid AND ctid < format('(%s,999)', page)::tid OFFSET 0
    ) AS list
),
pages_4 AS (
    SELECT DISTINCT word & 32767 AS page FROM (TABLE words_1 UNION ALL TABLE words_2 UNION ALL TABLE words_3 UNION ALL TABLE words_4) AS words
    WHERE word >> 15 IN (TABLE reached_3) EXCEPT (TABLE pages_1 UNION ALL TABLE pages_2 UNION ALL TABLE pages_3)
),
rows_4 AS (
    SELECT edge.* FROM pages_4, LATERAL (
        SELECT payer_id, payee_id, amount_cents FROM transfers
        WHERE ctid > format('(%s,0)', page)::tid AND ctid < format('(%s,999)', page)::tid
            AND sent_on >= '${from_day}' AND sent_on <= '${to_day}' OFFSET 0
    ) AS edge
),
followed_4 AS (
    SELECT 4 AS hop, target, amount_cents FROM (TABLE rows_1 UNION ALL TABLE rows_2 UNION ALL TABLE rows_3 UNION ALL TABLE rows_4) AS edges,
        LATERAL (VALUES (payer_id * 2, payee_id * 2), (payee_id * 2 + 1, payer_id * 2 + 1)) AS ends (source, target)
    WHERE source IN (SELECT key FROM reached_3 WHERE get_byte((TABLE home), key >> 1) < 255)
),
reached_4 AS (SELECT target AS key FROM followed_4 EXCEPT (TABLE reached_0 UNION ALL TABLE reached_1 UNION ALL TABLE reached_2 UNION ALL TABLE reached_3)),

cleared AS (DELETE FROM money_trail)
INSERT INTO money_trail
SELECT CASE target & 1 WHEN 0 THEN 'out' ELSE 'in' END, hop, count(*), sum(amount_cents), count(DISTINCT first.key)
FROM (TABLE followed_1 UNION ALL TABLE followed_2 UNION ALL TABLE followed_3 UNION ALL TABLE followed_4) AS followed
LEFT JOIN (
    SELECT 1 AS at, key FROM reached_1 UNION ALL SELECT 2, key FROM reached_2
    UNION ALL SELECT 3, key FROM reached_3 UNION ALL SELECT 4, key FROM reached_4
) AS first ON at = hop AND key = target
GROUP BY target & 1, hop;
