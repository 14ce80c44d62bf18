-- Keep every event, and work everything out again each night.
BEGIN;
CREATE TABLE IF NOT EXISTS all_events (LIKE movement_events, PRIMARY KEY (lsn));
INSERT INTO all_events SELECT * FROM movement_events ON CONFLICT DO NOTHING;

CREATE TEMP TABLE live AS
SELECT *, sum(abs(qty)) OVER (PARTITION BY sku, qty > 0 ORDER BY moved_on, movement_id) AS through
FROM (SELECT DISTINCT ON (movement_id) * FROM all_events ORDER BY movement_id, lsn DESC) AS latest
WHERE op = 'U';

SET enable_nestloop = off;
CREATE TEMP TABLE issues AS
SELECT i.sku, i.moved_on, -i.qty AS units, coalesce(sum(taken), 0) AS covered, coalesce(sum(taken * r.unit_cents), 0) AS cents
FROM live AS i
LEFT JOIN live AS r ON r.sku = i.sku AND r.qty > 0 AND r.through > i.through + i.qty AND r.through - r.qty < i.through,
LATERAL (SELECT CASE WHEN r.qty > 0
                THEN least(i.through, r.through) - greatest(i.through + i.qty, r.through - r.qty) END AS taken) AS overlap
WHERE i.qty < 0
GROUP BY i.movement_id, i.sku, i.moved_on, i.qty;

DELETE FROM stock;
INSERT INTO stock
SELECT sku, sum(qty), sum(cents)
FROM (SELECT sku, qty, coalesce(qty * unit_cents, 0) AS cents FROM live UNION ALL SELECT sku, 0, -cents FROM issues) AS parts
GROUP BY sku;

DELETE FROM cogs;
INSERT INTO cogs
SELECT date_trunc('month', moved_on)::date, category, sum(units), sum(cents + (units - covered) * standard_cents)
FROM issues JOIN products USING (sku)
GROUP BY 1, 2;
COMMIT;
