-- A page costs the same however little of it is used, so rows that are needed together are packed into arrays.
-- Opening a table costs catalogue pages, so one table holds both kinds of pack:
--   key > 0   the live movements of that SKU: ids, a = day, b = qty, c = unit cost
--   key < 0   a range of 64 movements: ids, a = the latest lsn, b = its SKU, or null once cancelled
-- A procedure in standard SQL is stored parsed, which spares each run the search for its operators and functions.
DO $setup$ BEGIN IF to_regclass('packs') IS NULL THEN

CREATE TABLE packs (key int PRIMARY KEY, ids int[], a int[], b int[], c int[]) WITH (fillfactor = 40);

-- One statement, so a stopped run changes nothing. An event that is known already changes nothing either.
CREATE PROCEDURE post_movements() BEGIN ATOMIC
WITH landed AS (
    SELECT DISTINCT ON (movement_id) movement_id AS id, lsn, sku, moved_on - DATE '2000-01-01' AS day, qty, unit_cents,
           -1 - movement_id / 64 AS key
    FROM movement_events
    ORDER BY movement_id, lsn DESC
), ranges AS MATERIALIZED (
    SELECT ctid AS place, key, unnest(ids) AS id, unnest(a) AS lsn, unnest(b) AS sku
    FROM packs WHERE key = ANY (ARRAY(SELECT key FROM landed))
), fresh AS (
    SELECT landed.*, known.sku AS old_sku
    FROM landed LEFT JOIN ranges AS known USING (id)
    WHERE known.id IS NULL OR landed.lsn > known.lsn
), touched AS (
    SELECT ARRAY(SELECT sku FROM fresh UNION SELECT old_sku FROM fresh) AS skus
), cards AS MATERIALIZED (
    SELECT ctid AS place, key, ids, a, b, c FROM packs WHERE key = ANY ((SELECT skus FROM touched)::int[])
), was AS (
    SELECT key AS sku, unnest(ids) AS id, unnest(a) AS day, unnest(b) AS qty, unnest(c) AS cost FROM cards
), now AS (
    SELECT * FROM was WHERE NOT EXISTS (SELECT FROM fresh WHERE fresh.id = was.id)
    UNION ALL SELECT sku, id, day, qty, unit_cents FROM fresh WHERE sku IS NOT NULL
), repacked AS (
    SELECT key, place, ids, a, b, c
    FROM (
        SELECT sku AS key, array_agg(id) AS ids, array_agg(day) AS a, array_agg(qty) AS b, array_agg(cost) AS c
        FROM now GROUP BY sku
        UNION ALL
        SELECT key, array_agg(id), array_agg(coalesce(fresh.lsn, known.lsn)),
               array_agg(CASE WHEN fresh.lsn IS NULL THEN known.sku ELSE fresh.sku END), NULL
        FROM fresh FULL JOIN ranges AS known USING (key, id)
        WHERE key IN (SELECT key FROM fresh)
        GROUP BY key
    ) AS filled
    FULL JOIN (
        SELECT key, place FROM cards UNION SELECT key, place FROM ranges WHERE key IN (SELECT key FROM fresh)
    ) AS stored USING (key)
), updated AS (
    UPDATE packs SET ids = new.ids, a = new.a, b = new.b, c = new.c
    FROM repacked AS new
    WHERE packs.ctid = ANY (ARRAY(SELECT place FROM repacked)) AND packs.key + 0 = new.key
), inserted AS (
    INSERT INTO packs SELECT key, ids, a, b, c FROM repacked WHERE place IS NULL
), moves AS (
    -- The touched SKUs are costed as they were and as they are, and the difference is posted.
    SELECT *, sum(abs(qty)) OVER (PARTITION BY sign, sku, qty > 0 ORDER BY day, id) AS through
    FROM (SELECT -1 AS sign, * FROM was UNION ALL SELECT 1, * FROM now) AS sides
), parts AS (
    SELECT sign, sku, day, qty, CASE WHEN qty < 0 THEN -qty ELSE 0 END AS issued, 0 AS taken,
           CASE WHEN qty > 0 THEN qty::bigint * cost ELSE 0 END AS bought, 0 AS cost
    FROM moves
    UNION ALL
    SELECT sign, sku, i.day, 0, 0, least(i.through, r.through) - greatest(i.through + i.qty, r.through - r.qty), 0, r.cost
    FROM moves AS i JOIN moves AS r USING (sign, sku)
    WHERE i.qty < 0 AND r.qty > 0 AND r.through > i.through + i.qty AND r.through - r.qty < i.through
), valued AS (
    MERGE INTO stock
    USING (
        SELECT sku, sum(qty) FILTER (WHERE sign = 1) AS on_hand, sum(bought - taken * cost) FILTER (WHERE sign = 1) AS cents
        FROM parts GROUP BY sku
    ) AS new ON stock.sku = new.sku
    WHEN MATCHED AND new.on_hand IS NULL THEN DELETE
    WHEN MATCHED THEN UPDATE SET on_hand = new.on_hand, value_cents = new.cents
    WHEN NOT MATCHED THEN INSERT VALUES (new.sku, new.on_hand, new.cents)
)
MERGE INTO cogs
USING (
    SELECT date_trunc('month', (DATE '2000-01-01' + day)::timestamp)::date AS month, category, sum(sign * issued) AS units,
           sum(sign * ((issued - taken) * standard_cents + taken * cost)) AS cents
    FROM parts JOIN products USING (sku)
    GROUP BY 1, 2
) AS change ON cogs.month = change.month AND cogs.category = change.category
WHEN MATCHED AND cogs.units + change.units = 0 THEN DELETE
WHEN MATCHED AND (change.units <> 0 OR change.cents <> 0)
    THEN UPDATE SET units = cogs.units + change.units, cents = cogs.cents + change.cents
WHEN NOT MATCHED AND change.units > 0 THEN INSERT VALUES (change.month, change.category, change.units, change.cents);
END;

END IF; END $setup$;

SET enable_nestloop = off;
SET enable_mergejoin = off;
SET enable_bitmapscan = off;
CALL post_movements();
