CREATE TEMP TABLE live AS
SELECT *, sum(abs(qty)) OVER (PARTITION BY sku, qty > 0 ORDER BY moved_on, movement_id) AS through
FROM (FROM movement_events__ever QUALIFY row_number() OVER (PARTITION BY movement_id ORDER BY lsn DESC) = 1)
WHERE op = 'U';

-- What the first n units of a SKU cost is a straight line from each of these points to the next.
CREATE TEMP TABLE curve AS
SELECT sku, through - qty AS n, sum(qty * unit_cents) OVER (PARTITION BY sku ORDER BY through) - qty * unit_cents AS cents,
       unit_cents AS slope
FROM live WHERE qty > 0
UNION ALL
SELECT sku, coalesce(sum(qty), 0), coalesce(sum(qty * unit_cents), 0), standard_cents
FROM products LEFT JOIN (FROM live WHERE qty > 0) USING (sku) GROUP BY sku, standard_cents;

CREATE TEMP TABLE issues AS
SELECT *, so_far - lag(so_far, 1, 0) OVER (PARTITION BY sku ORDER BY through) AS cents
FROM (
    SELECT l.sku, moved_on, -qty AS units, through, c.cents + (through - n) * slope AS so_far
    FROM (FROM live WHERE qty < 0) l ASOF JOIN curve c ON c.sku = l.sku AND l.through >= c.n);

CREATE OR REPLACE TABLE cogs AS
SELECT date_trunc('month', moved_on)::DATE AS month, category, sum(units)::BIGINT AS units, sum(cents)::BIGINT AS cents
FROM issues JOIN products USING (sku) GROUP BY ALL;

CREATE OR REPLACE TABLE stock AS
SELECT sku, on_hand::BIGINT AS on_hand, if(on_hand > 0, bought - coalesce(issued, 0), 0)::BIGINT AS value_cents
FROM (SELECT sku, sum(qty) AS on_hand, sum(qty * unit_cents) AS bought FROM live GROUP BY sku)
LEFT JOIN (SELECT sku, sum(cents) AS issued FROM issues GROUP BY sku) USING (sku);
