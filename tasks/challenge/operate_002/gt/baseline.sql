-- 保留全部变更，每晚从头算一遍。
CREATE TABLE IF NOT EXISTS dealer_log (lsn INT PRIMARY KEY, dealer_id INT, tier TINYINT, parent_id INT);
CREATE TABLE IF NOT EXISTS order_log (
    lsn INT PRIMARY KEY, order_id INT, dealer_id INT, status VARCHAR(4), paid_on DATE, amount_fen INT
);
INSERT IGNORE INTO dealer_log SELECT lsn, dealer_id, tier, parent_id FROM dealer_changes;
INSERT IGNORE INTO order_log SELECT lsn, order_id, dealer_id, status, paid_on, amount_fen FROM order_changes;

DROP TABLE IF EXISTS team_sales;
CREATE TABLE team_sales AS
WITH RECURSIVE dealers AS (
    SELECT dealer_id, tier, parent_id
    FROM (SELECT *, row_number() OVER (PARTITION BY dealer_id ORDER BY lsn DESC) AS n FROM dealer_log) AS ranked
    WHERE n = 1
), sales AS (
    SELECT dealer_id, sum(amount_fen) AS fen
    FROM (SELECT *, row_number() OVER (PARTITION BY order_id ORDER BY lsn DESC) AS n FROM order_log) AS ranked
    WHERE n = 1 AND status = '已支付' AND paid_on > DATE '${run_date}' - INTERVAL 60 DAY
    GROUP BY dealer_id
), upward AS (
    SELECT dealer_id, parent_id, tier = 5 AS stores, coalesce(fen, 0) AS fen FROM dealers LEFT JOIN sales USING (dealer_id)
    UNION ALL
    SELECT d.dealer_id, d.parent_id, u.stores, u.fen FROM upward AS u JOIN dealers AS d ON d.dealer_id = u.parent_id
), teams AS (
    SELECT dealer_id, parent_id, sum(stores) AS stores, sum(fen) AS team_fen FROM upward GROUP BY dealer_id, parent_id
)
SELECT teams.*, coalesce(top, 0) AS top_branch_fen
FROM teams LEFT JOIN (SELECT parent_id AS dealer_id, max(team_fen) AS top FROM teams GROUP BY parent_id) AS b USING (dealer_id);
