SET div_precision_increment = 12;
SET @cutoff = DATE '${close_date}' + INTERVAL 1 DAY;

-- Resent documents keep their number. Kestrel's statements agree only with a price for one item.
CREATE TEMPORARY TABLE flow AS
WITH RECURSIVE posting AS (
    SELECT *, FIRST_VALUE(move_id) OVER (PARTITION BY warehouse, doc_no ORDER BY posted_at) AS first_id
    FROM inv_move WHERE posted_at < @cutoff
), document AS (
    SELECT DISTINCT m.move_id, target.first_id AS cancels
    FROM posting m LEFT JOIN posting target ON target.move_id = m.reverses_id WHERE m.move_id = m.first_id
), standing AS (
    -- From the last word backwards, the documents of a chain of reversals stand and fall in turn.
    SELECT move_id, cancels, 1 AS stands FROM document d WHERE NOT EXISTS (SELECT 1 FROM document r WHERE r.cancels = d.move_id)
    UNION ALL SELECT d.move_id, d.cancels, 1 - s.stands FROM standing s JOIN document d ON d.move_id = s.cancels
), live AS (
    SELECT m.*, t.direction, t.gl_account,
        m.qty * COALESCE((SELECT p.items FROM inv_pack p WHERE p.sku = m.sku AND p.uom = m.uom
            AND p.valid_from <= DATE(m.posted_at) ORDER BY p.valid_from DESC LIMIT 1), 1) AS items,
        COALESCE((SELECT f.usd / f.per_units FROM fin_fx f WHERE f.currency = m.currency
            AND f.rate_date <= DATE(m.posted_at) ORDER BY f.rate_date DESC LIMIT 1), 1) AS rate
    FROM inv_move m JOIN inv_move_type t USING (move_type)
    WHERE t.direction IS NOT NULL AND m.move_id IN (SELECT move_id FROM standing GROUP BY move_id HAVING MIN(stands) = 1)
), landed AS (
    SELECT move_id, SUM(j.amount) AS extra
    FROM inv_move, JSON_TABLE(charges, '$[*]' COLUMNS (code VARCHAR(8) PATH '$.code', amount DECIMAL(12,2) PATH '$.amount')) j
    JOIN fin_charge_code c ON c.code = j.code COLLATE utf8mb4_0900_ai_ci
    WHERE c.treatment = 'capitalise' GROUP BY move_id
)
SELECT move_id, warehouse, sku, direction, gl_account, items, sent_id,
    (IF(supplier = 'Kestrel', items, qty) * price + COALESCE(extra, 0)) * rate / items AS unit_cost,
    SUM(items) OVER (PARTITION BY warehouse, sku, direction ORDER BY posted_at, move_id) AS upto
FROM live LEFT JOIN landed USING (move_id);

CREATE TEMPORARY TABLE issue AS SELECT * FROM flow WHERE direction = 'OUT';

CREATE TEMPORARY TABLE slice AS
SELECT i.move_id AS issue_id, l.move_id AS layer_id,
    LEAST(i.upto, l.upto) - GREATEST(i.upto - i.items, l.upto - l.items) AS taken
FROM issue i JOIN flow l ON l.direction = 'IN' AND l.warehouse = i.warehouse AND l.sku = i.sku
    AND l.upto > i.upto - i.items AND l.upto - l.items < i.upto;

-- A transfer has its cost once all the layers that it drew on have theirs, and those may be transfers too.
DROP PROCEDURE IF EXISTS cost_transfers;
DELIMITER //
CREATE PROCEDURE cost_transfers()
BEGIN
    DECLARE costed INT;
    REPEAT
        CREATE TEMPORARY TABLE ready AS
        SELECT issue_id, SUM(taken * unit_cost) AS cost FROM slice JOIN flow ON move_id = layer_id
        GROUP BY issue_id HAVING COUNT(unit_cost) = COUNT(*);
        UPDATE flow JOIN ready ON issue_id = sent_id SET unit_cost = ROUND(cost / items, 12) WHERE unit_cost IS NULL;
        SET costed = ROW_COUNT();
        DROP TEMPORARY TABLE ready;
    UNTIL costed = 0 END REPEAT;
END//
DELIMITER ;
CALL cost_transfers();
DROP PROCEDURE cost_transfers;

DELETE FROM fin_issue_cost;
INSERT INTO fin_issue_cost
SELECT i.move_id, COALESCE(SUM(taken), 0), i.items - COALESCE(SUM(taken), 0), ROUND(COALESCE(SUM(taken * l.unit_cost), 0), 2)
FROM issue i LEFT JOIN slice ON issue_id = i.move_id LEFT JOIN flow l ON l.move_id = layer_id
WHERE i.gl_account = 'Cost of sales' GROUP BY i.move_id, i.items;

DELETE FROM fin_stock_value;
INSERT INTO fin_stock_value
SELECT warehouse, sku, SUM(remaining), ROUND(SUM(remaining * unit_cost), 2)
FROM (
    SELECT warehouse, sku, unit_cost, LEAST(items, upto - COALESCE(used, 0)) AS remaining
    FROM flow LEFT JOIN (SELECT warehouse, sku, MAX(upto) AS used FROM issue GROUP BY 1, 2) u USING (warehouse, sku)
    WHERE direction = 'IN'
) layers WHERE remaining > 0 GROUP BY warehouse, sku;
