SET @day = DATE '${plan_date}', div_precision_increment = 12;

-- The issues to work orders show that PLM stores 100 plus the scrap rate.
CREATE TEMPORARY TABLE edge AS
WITH RECURSIVE unit AS (
    SELECT to_uom AS uom, CAST(1 AS SIGNED) AS size FROM md_uom WHERE to_uom NOT IN (SELECT from_uom FROM md_uom)
    UNION SELECT from_uom, size * factor FROM unit JOIN md_uom ON to_uom = uom
)
SELECT h.item_id AS parent_id, l.child_id, h.base_qty * COALESCE(kept.size, 1) AS base_qty,
    l.qty * COALESCE(listed.size, 1) * (IF(h.source = 'PLM', 0, 1) + COALESCE(l.scrap_pct, 0) * 0.01) AS qty
FROM (
    SELECT *, ROW_NUMBER() OVER (PARTITION BY item_id ORDER BY valid_from DESC) AS n
    FROM bom_head WHERE state = '已发布' AND valid_from <= @day
) h JOIN md_item p USING (item_id) JOIN bom_line l USING (bom_id) JOIN md_item c ON c.item_id = l.child_id
LEFT JOIN unit listed ON listed.uom = l.uom LEFT JOIN unit kept ON kept.uom = c.stock_uom
WHERE h.n = 1 AND p.supply_type <> '外购' AND p.successor_id IS NULL;

-- A superseded item hands its shortage on, like a parent with one line.
INSERT INTO edge SELECT item_id, successor_id, 1, 1 FROM md_item WHERE successor_id IS NOT NULL;

-- An item is planned at its deepest level, when all its parents are done.
CREATE TEMPORARY TABLE item AS
WITH RECURSIVE walk AS (
    SELECT item_id, 0 AS depth FROM md_item
    UNION SELECT child_id, depth + 1 FROM walk JOIN edge ON parent_id = item_id
), balance AS (
    SELECT DISTINCT * FROM wh_snapshot
), whole AS (
    SELECT warehouse, snap_date FROM balance JOIN wh_location USING (location) JOIN wh_upload USING (warehouse, snap_date)
    GROUP BY warehouse, snap_date, line_cnt HAVING COUNT(*) = line_cnt
), stock AS (
    SELECT item_id, SUM(qty) AS qty FROM (
        SELECT s.*, nettable, MAX(snap_date) OVER (PARTITION BY warehouse) AS latest
        FROM balance s JOIN wh_location USING (location) JOIN whole USING (warehouse, snap_date) WHERE snap_date <= @day
    ) s WHERE snap_date = latest AND nettable = 'Y' GROUP BY item_id
), demand AS (
    SELECT item_id, SUM(GREATEST(ordered - COALESCE(shipped, 0), 0)) AS qty FROM so_line
    WHERE state NOT IN ('取消', '草稿') AND due_date <= @day + INTERVAL 14 DAY GROUP BY item_id
)
SELECT item_id, depth, COALESCE(demand.qty, 0) AS gross, successor_id IS NOT NULL AS superseded,
    IF(supply_type = '虚拟', 0, COALESCE(stock.qty, 0)) AS available,
    IF(supply_type = '虚拟' OR successor_id IS NOT NULL, 0, COALESCE(safety_qty, 0)) AS safety,
    IF(supply_type = '虚拟', 0, COALESCE(min_lot, 0)) AS lot,
    IF(supply_type = '虚拟', 1, COALESCE(pack_multiple, 1)) AS pack
FROM md_item JOIN (SELECT item_id, MAX(depth) AS depth FROM walk GROUP BY item_id) levels USING (item_id)
LEFT JOIN stock USING (item_id) LEFT JOIN demand USING (item_id);

DROP PROCEDURE IF EXISTS run_mrp;
DELIMITER //
CREATE PROCEDURE run_mrp()
BEGIN
    DECLARE step INT DEFAULT 0;
    DELETE FROM mrp_plan;
    WHILE step <= (SELECT MAX(depth) FROM item) DO
        INSERT INTO mrp_plan
        SELECT item_id, total, available, net, IF(net = 0 OR superseded, 0, CEIL(GREATEST(net, lot) / pack) * pack)
        FROM (
            SELECT item.*, gross + COALESCE(needed, 0) AS total,
                GREATEST(gross + COALESCE(needed, 0) + safety - available, 0) AS net
            FROM item LEFT JOIN (
                SELECT child_id, SUM(CEIL(IF(successor_id IS NULL, planned_qty, net_qty) * qty / base_qty)) AS needed
                FROM edge JOIN mrp_plan ON item_id = parent_id JOIN md_item USING (item_id) GROUP BY child_id
            ) parents ON child_id = item_id
            WHERE depth = step
        ) netted WHERE total > 0;
        SET step = step + 1;
    END WHILE;
END//
DELIMITER ;
CALL run_mrp();
DROP PROCEDURE run_mrp;
