SET div_precision_increment = 12;
SET @cutoff = DATE '${close_date}' + INTERVAL 1 DAY;

-- Resent documents keep their number. Kestrel's statements agree only with a price for one item.
CREATE TEMPORARY TABLE flow AS
WITH posting AS (
    SELECT *, ROW_NUMBER() OVER (PARTITION BY warehouse, doc_no ORDER BY posted_at) AS attempt FROM inv_move
), live AS (
    SELECT m.*, t.direction, t.gl_account,
        m.qty * COALESCE((SELECT p.items FROM inv_pack p WHERE p.sku = m.sku AND p.uom = m.uom
            AND p.valid_from <= DATE(m.posted_at) ORDER BY p.valid_from DESC LIMIT 1), 1) AS items,
        COALESCE((SELECT f.usd / f.per_units FROM fin_fx f WHERE f.currency = m.currency
            AND f.rate_date <= DATE(m.posted_at) ORDER BY f.rate_date DESC LIMIT 1), 1) AS rate
    FROM posting m JOIN inv_move_type t USING (move_type)
    WHERE m.attempt = 1 AND m.posted_at < @cutoff AND t.direction IS NOT NULL
        AND NOT EXISTS (SELECT 1 FROM inv_move r WHERE r.reverses_id = m.move_id AND r.posted_at < @cutoff)
), landed AS (
    SELECT move_id, SUM(j.amount) AS extra
    FROM inv_move, JSON_TABLE(charges, '$[*]' COLUMNS (code VARCHAR(8) PATH '$.code', amount DECIMAL(12,2) PATH '$.amount')) j
    JOIN fin_charge_code c ON c.code = j.code COLLATE utf8mb4_0900_ai_ci
    WHERE c.treatment = 'capitalise' GROUP BY move_id
)
SELECT move_id, warehouse, sku, direction, gl_account, items,
    (IF(supplier = 'Kestrel', items, qty) * price + COALESCE(extra, 0)) * rate / items AS unit_cost,
    SUM(items) OVER (PARTITION BY warehouse, sku, direction ORDER BY posted_at, move_id) AS upto
FROM live LEFT JOIN landed USING (move_id);

CREATE TEMPORARY TABLE issue AS SELECT * FROM flow WHERE direction = 'OUT';

DELETE FROM fin_issue_cost;
INSERT INTO fin_issue_cost
SELECT move_id, COALESCE(SUM(taken), 0), items - COALESCE(SUM(taken), 0), ROUND(COALESCE(SUM(taken * unit_cost), 0), 2)
FROM (
    SELECT i.move_id, i.items, l.unit_cost, LEAST(i.upto, l.upto) - GREATEST(i.upto - i.items, l.upto - l.items) AS taken
    FROM issue i LEFT JOIN flow l ON l.direction = 'IN' AND l.warehouse = i.warehouse AND l.sku = i.sku
        AND l.upto > i.upto - i.items AND l.upto - l.items < i.upto
    WHERE i.gl_account = 'Cost of sales'
) slices GROUP BY move_id, items;

DELETE FROM fin_stock_value;
INSERT INTO fin_stock_value
SELECT warehouse, sku, SUM(remaining), ROUND(SUM(remaining * unit_cost), 2)
FROM (
    SELECT warehouse, sku, unit_cost, LEAST(items, upto - COALESCE(used, 0)) AS remaining
    FROM flow LEFT JOIN (SELECT warehouse, sku, MAX(upto) AS used FROM issue GROUP BY 1, 2) u USING (warehouse, sku)
    WHERE direction = 'IN'
) layers WHERE remaining > 0 GROUP BY warehouse, sku;
