-- 团队业绩是可加的，所以只需把变化量逐级往上传，每个受影响的经销商只处理一次。
-- 换上级也是变化量：原上级减去它原来的合计，新上级加上；其余变化一律沿新的上级关系传。
CREATE TABLE IF NOT EXISTS team_sales (
    dealer_id INT PRIMARY KEY,
    parent_id INT,
    stores INT NOT NULL DEFAULT 0,
    team_fen BIGINT NOT NULL DEFAULT 0,
    top_branch_fen BIGINT NOT NULL DEFAULT 0,
    lsn INT INVISIBLE,
    KEY branches (parent_id, team_fen DESC)
);
CREATE TABLE IF NOT EXISTS orders (
    order_id INT PRIMARY KEY, lsn INT, dealer_id INT, paid_on DATE COMMENT '不计业绩的订单为 NULL', fen INT, KEY (paid_on)
);
CREATE TABLE IF NOT EXISTS done (id TINYINT PRIMARY KEY, through DATE);
CREATE TEMPORARY TABLE new_orders (
    order_id INT, lsn INT, dealer_id INT, paid_on DATE, fen INT, old_dealer_id INT, old_fen INT, PRIMARY KEY (order_id)
);
CREATE TEMPORARY TABLE moves (
    tier TINYINT, dealer_id INT, lsn INT, parent_id INT, old_parent_id INT, stores INT, fen BIGINT, PRIMARY KEY (tier, dealer_id)
);
CREATE TEMPORARY TABLE delta5 (dealer_id INT PRIMARY KEY, stores INT DEFAULT 0, fen BIGINT DEFAULT 0, top BIGINT DEFAULT 0);
CREATE TEMPORARY TABLE delta4 LIKE delta5;
CREATE TEMPORARY TABLE delta3 LIKE delta5;
CREATE TEMPORARY TABLE delta2 LIKE delta5;
CREATE TEMPORARY TABLE delta1 LIKE delta5;

START TRANSACTION;
SET @since = coalesce((SELECT through FROM done WHERE id = 1), DATE '2000-01-01');
SET @cutoff = DATE '${run_date}' - INTERVAL 60 DAY;

-- 上次跑完以来滑出窗口的订单。
INSERT INTO delta5 (dealer_id, fen)
SELECT dealer_id, -fen FROM orders FORCE INDEX (paid_on) WHERE paid_on > @since - INTERVAL 60 DAY AND paid_on <= @cutoff
ON DUPLICATE KEY UPDATE fen = delta5.fen - orders.fen;

INSERT INTO new_orders
SELECT c.order_id, c.lsn, c.dealer_id, if(c.status = '已支付' AND c.paid_on > @cutoff, c.paid_on, NULL), c.amount_fen,
       if(o.paid_on > @cutoff, o.dealer_id, NULL), o.fen
FROM order_changes AS c LEFT JOIN orders AS o FORCE INDEX (PRIMARY) ON o.order_id = c.order_id
WHERE c.landed_on > @since AND c.lsn > coalesce(o.lsn, -1)
ON DUPLICATE KEY UPDATE
    dealer_id = if(c.lsn > new_orders.lsn, c.dealer_id, new_orders.dealer_id),
    paid_on = if(c.lsn > new_orders.lsn, VALUES(paid_on), new_orders.paid_on),
    fen = if(c.lsn > new_orders.lsn, c.amount_fen, new_orders.fen),
    lsn = greatest(c.lsn, new_orders.lsn);

INSERT INTO delta5 (dealer_id, fen)
SELECT if(side.sign = 1, n.dealer_id, n.old_dealer_id), if(side.sign = 1, n.fen, -n.old_fen)
FROM (SELECT 1 AS sign UNION ALL SELECT -1) AS side STRAIGHT_JOIN new_orders AS n
WHERE if(side.sign = 1, n.paid_on IS NOT NULL, n.old_dealer_id IS NOT NULL)
ON DUPLICATE KEY UPDATE fen = delta5.fen + VALUES(fen);

INSERT INTO orders SELECT order_id, lsn, dealer_id, paid_on, fen FROM new_orders AS n
ON DUPLICATE KEY UPDATE lsn = n.lsn, dealer_id = n.dealer_id, paid_on = n.paid_on, fen = n.fen;

INSERT INTO moves
SELECT c.tier, c.dealer_id, c.lsn, c.parent_id, t.parent_id, coalesce(t.stores, c.tier = 5), coalesce(t.team_fen, 0)
FROM dealer_changes AS c LEFT JOIN team_sales AS t FORCE INDEX (PRIMARY) ON t.dealer_id = c.dealer_id
WHERE c.landed_on > @since AND c.lsn > coalesce(t.lsn, -1)
ON DUPLICATE KEY UPDATE
    parent_id = if(c.lsn > moves.lsn, c.parent_id, moves.parent_id), lsn = greatest(c.lsn, moves.lsn);

INSERT INTO team_sales (dealer_id, parent_id, stores, lsn) SELECT dealer_id, parent_id, stores, lsn FROM moves AS m
ON DUPLICATE KEY UPDATE parent_id = m.parent_id, lsn = m.lsn;

-- 门店
INSERT INTO team_sales (dealer_id) SELECT dealer_id FROM delta5 AS d
ON DUPLICATE KEY UPDATE stores = team_sales.stores + d.stores, team_fen = team_fen + d.fen, top_branch_fen = d.top;
INSERT INTO delta4
SELECT t.parent_id, d.stores, d.fen,
       (SELECT team_fen FROM team_sales FORCE INDEX (branches) WHERE parent_id = t.parent_id ORDER BY team_fen DESC LIMIT 1)
FROM delta5 AS d STRAIGHT_JOIN team_sales AS t FORCE INDEX (PRIMARY) ON t.dealer_id = d.dealer_id
ON DUPLICATE KEY UPDATE stores = delta4.stores + d.stores, fen = delta4.fen + d.fen;
INSERT INTO delta4
SELECT m.parent, m.sign * m.stores, m.sign * m.fen, coalesce(
       (SELECT team_fen FROM team_sales FORCE INDEX (branches) WHERE parent_id = m.parent ORDER BY team_fen DESC LIMIT 1), 0)
FROM (SELECT if(sign = 1, parent_id, old_parent_id) AS parent, sign, stores, fen
      FROM moves, (SELECT 1 AS sign UNION ALL SELECT -1) AS side WHERE tier = 5) AS m
WHERE m.parent IS NOT NULL
ON DUPLICATE KEY UPDATE stores = delta4.stores + VALUES(stores), fen = delta4.fen + VALUES(fen);

-- 县代
INSERT INTO team_sales (dealer_id) SELECT dealer_id FROM delta4 AS d
ON DUPLICATE KEY UPDATE stores = team_sales.stores + d.stores, team_fen = team_fen + d.fen, top_branch_fen = d.top;
INSERT INTO delta3
SELECT t.parent_id, d.stores, d.fen,
       (SELECT team_fen FROM team_sales FORCE INDEX (branches) WHERE parent_id = t.parent_id ORDER BY team_fen DESC LIMIT 1)
FROM delta4 AS d STRAIGHT_JOIN team_sales AS t FORCE INDEX (PRIMARY) ON t.dealer_id = d.dealer_id
ON DUPLICATE KEY UPDATE stores = delta3.stores + d.stores, fen = delta3.fen + d.fen;
INSERT INTO delta3
SELECT m.parent, m.sign * m.stores, m.sign * m.fen, coalesce(
       (SELECT team_fen FROM team_sales FORCE INDEX (branches) WHERE parent_id = m.parent ORDER BY team_fen DESC LIMIT 1), 0)
FROM (SELECT if(sign = 1, parent_id, old_parent_id) AS parent, sign, stores, fen
      FROM moves, (SELECT 1 AS sign UNION ALL SELECT -1) AS side WHERE tier = 4) AS m
WHERE m.parent IS NOT NULL
ON DUPLICATE KEY UPDATE stores = delta3.stores + VALUES(stores), fen = delta3.fen + VALUES(fen);

-- 市代
INSERT INTO team_sales (dealer_id) SELECT dealer_id FROM delta3 AS d
ON DUPLICATE KEY UPDATE stores = team_sales.stores + d.stores, team_fen = team_fen + d.fen, top_branch_fen = d.top;
INSERT INTO delta2
SELECT t.parent_id, d.stores, d.fen,
       (SELECT team_fen FROM team_sales FORCE INDEX (branches) WHERE parent_id = t.parent_id ORDER BY team_fen DESC LIMIT 1)
FROM delta3 AS d STRAIGHT_JOIN team_sales AS t FORCE INDEX (PRIMARY) ON t.dealer_id = d.dealer_id
ON DUPLICATE KEY UPDATE stores = delta2.stores + d.stores, fen = delta2.fen + d.fen;
INSERT INTO delta2
SELECT m.parent, m.sign * m.stores, m.sign * m.fen, coalesce(
       (SELECT team_fen FROM team_sales FORCE INDEX (branches) WHERE parent_id = m.parent ORDER BY team_fen DESC LIMIT 1), 0)
FROM (SELECT if(sign = 1, parent_id, old_parent_id) AS parent, sign, stores, fen
      FROM moves, (SELECT 1 AS sign UNION ALL SELECT -1) AS side WHERE tier = 3) AS m
WHERE m.parent IS NOT NULL
ON DUPLICATE KEY UPDATE stores = delta2.stores + VALUES(stores), fen = delta2.fen + VALUES(fen);

-- 省代
INSERT INTO team_sales (dealer_id) SELECT dealer_id FROM delta2 AS d
ON DUPLICATE KEY UPDATE stores = team_sales.stores + d.stores, team_fen = team_fen + d.fen, top_branch_fen = d.top;
INSERT INTO delta1
SELECT t.parent_id, d.stores, d.fen,
       (SELECT team_fen FROM team_sales FORCE INDEX (branches) WHERE parent_id = t.parent_id ORDER BY team_fen DESC LIMIT 1)
FROM delta2 AS d STRAIGHT_JOIN team_sales AS t FORCE INDEX (PRIMARY) ON t.dealer_id = d.dealer_id
ON DUPLICATE KEY UPDATE stores = delta1.stores + d.stores, fen = delta1.fen + d.fen;
INSERT INTO delta1
SELECT m.parent, m.sign * m.stores, m.sign * m.fen, coalesce(
       (SELECT team_fen FROM team_sales FORCE INDEX (branches) WHERE parent_id = m.parent ORDER BY team_fen DESC LIMIT 1), 0)
FROM (SELECT if(sign = 1, parent_id, old_parent_id) AS parent, sign, stores, fen
      FROM moves, (SELECT 1 AS sign UNION ALL SELECT -1) AS side WHERE tier = 2) AS m
WHERE m.parent IS NOT NULL
ON DUPLICATE KEY UPDATE stores = delta1.stores + VALUES(stores), fen = delta1.fen + VALUES(fen);

-- 大区
INSERT INTO team_sales (dealer_id) SELECT dealer_id FROM delta1 AS d
ON DUPLICATE KEY UPDATE stores = team_sales.stores + d.stores, team_fen = team_fen + d.fen, top_branch_fen = d.top;

INSERT INTO done VALUES (1, '${run_date}') ON DUPLICATE KEY UPDATE through = '${run_date}';
COMMIT;
