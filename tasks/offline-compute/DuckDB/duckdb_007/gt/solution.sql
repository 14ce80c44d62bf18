CREATE OR REPLACE TEMPORARY TABLE valid_move AS
WITH RECURSIVE booked AS (
    SELECT DISTINCT * FROM ods_stock_move WHERE biz_date <= DATE '${as_of}'
),
chain AS (
    SELECT doc_no AS origin, doc_no, 0 AS depth FROM booked WHERE reverses IS NULL
    UNION ALL
    SELECT origin, b.doc_no, depth + 1 FROM chain JOIN booked AS b ON b.reverses = chain.doc_no
)
SELECT b.*, direction, quantity * if(unit = '箱', pieces_per_box, 1) AS pieces
FROM booked AS b
JOIN dim_move_type USING (move_type)
ASOF JOIN dim_pack_size AS p ON p.sku = b.sku AND b.biz_date >= p.valid_from
WHERE doc_no IN (SELECT origin FROM chain GROUP BY origin HAVING max(depth) % 2 = 0);

DELETE FROM stock_aging;
INSERT INTO stock_aging
WITH layer AS (
    SELECT *, DATE '${as_of}' - biz_date AS age,
        sum(pieces) FILTER (direction = '入') OVER (PARTITION BY warehouse, sku ORDER BY biz_date, doc_no)
            - sum(if(direction = '出', pieces, 0)) OVER (PARTITION BY warehouse, sku) AS beyond_issues
    FROM valid_move
)
SELECT
    warehouse, sku,
    CASE WHEN age <= 30 THEN '0-30' WHEN age <= 90 THEN '31-90' WHEN age <= 180 THEN '91-180' ELSE '181+' END,
    sum(least(pieces, beyond_issues)),
    sum(least(pieces, beyond_issues) * piece_cost_fen) * 0.01
FROM layer
WHERE direction = '入' AND beyond_issues > 0
GROUP BY ALL;

DELETE FROM stock_shortfall;
INSERT INTO stock_shortfall
SELECT warehouse, sku, sum(if(direction = '出', pieces, -pieces)) AS missing FROM valid_move GROUP BY ALL HAVING missing > 0;
