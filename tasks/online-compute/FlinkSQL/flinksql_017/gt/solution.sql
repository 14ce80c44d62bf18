-- 金额为负的是收款方发起的交易，双方写反了。
CREATE TEMPORARY VIEW flows AS
SELECT txn_id, CASE WHEN collected THEN to_acc ELSE from_acc END AS from_acc,
       CASE WHEN collected THEN from_acc ELSE to_acc END AS to_acc,
       ABS(amount) AS amount, CAST(txn_time AS TIMESTAMP(3)) AS ts
FROM (SELECT *, amount < 0 AS collected FROM dwd_transfer);

-- 银联渠道写的是卡号。
CREATE TEMPORARY VIEW known_numbers AS
SELECT acc_no AS written_as, acc_no, cust_id FROM dim_account
UNION ALL SELECT medium_no, acc_no, cust_id FROM dim_account;

CREATE TEMPORARY VIEW succeeded AS SELECT txn_id, orig_txn_id FROM dwd_reversal WHERE outcome = '成功';

-- 冲正自己也会被冲正，流水里最深三层。每展开一层，就去掉被上一层冲掉的那些。
CREATE TEMPORARY VIEW never_reversed AS
SELECT * FROM succeeded r WHERE NOT EXISTS (SELECT 1 FROM succeeded u WHERE u.orig_txn_id = r.txn_id);

CREATE TEMPORARY VIEW standing_reversal AS
SELECT * FROM succeeded r WHERE NOT EXISTS (SELECT 1 FROM never_reversed u WHERE u.orig_txn_id = r.txn_id);

-- 冲正可能在很久之后才来，结果必须能撤回，所以这里用普通 JOIN，时间列也转成普通时间戳。
CREATE TEMPORARY VIEW valid_transfer AS
SELECT t.txn_id, COALESCE(f.acc_no, t.from_acc) AS from_acc, COALESCE(p.acc_no, t.to_acc) AS to_acc, t.amount, t.ts,
       p.cust_id AS our_payee, COALESCE(p.cust_id, t.to_acc) AS payee
FROM flows t
LEFT JOIN known_numbers f ON f.written_as = t.from_acc
LEFT JOIN known_numbers p ON p.written_as = t.to_acc
WHERE COALESCE(f.cust_id, t.from_acc) <> COALESCE(p.cust_id, t.to_acc)
  AND NOT EXISTS (SELECT 1 FROM standing_reversal r WHERE r.orig_txn_id = t.txn_id);

CREATE TEMPORARY VIEW inflow AS
SELECT txn_id, acc_no, amount, ts, COALESCE(risk_level, '中') AS risk_level
FROM (
  SELECT t.txn_id, t.to_acc AS acc_no, t.amount, t.ts, r.risk_level,
         ROW_NUMBER() OVER (PARTITION BY t.txn_id ORDER BY r.rated DESC) AS rn
  FROM valid_transfer t
  LEFT JOIN (SELECT cust_id, risk_level, CAST(rate_time AS TIMESTAMP(3)) AS rated FROM dwd_risk_rating) r
    ON r.cust_id = t.our_payee AND r.rated <= t.ts
  WHERE t.our_payee IS NOT NULL AND t.amount >= ${min_inflow}
)
WHERE rn = 1;

CREATE TEMPORARY VIEW outflow AS
SELECT txn_id, in_txn_id, payee, amount, ts
FROM (
  SELECT o.txn_id, i.txn_id AS in_txn_id, o.payee, o.amount, o.ts,
         ROW_NUMBER() OVER (PARTITION BY o.txn_id ORDER BY i.ts DESC) AS nearest
  FROM valid_transfer o
  JOIN inflow i ON i.acc_no = o.from_acc AND o.ts > i.ts AND o.ts <= i.ts + INTERVAL '30' MINUTE
)
WHERE nearest = 1;

CREATE TEMPORARY VIEW alerts AS
SELECT in_txn_id, acc_no, risk_level, ts, out_amount, payee_cnt
FROM (
  SELECT s.*, i.acc_no, i.risk_level, ROW_NUMBER() OVER (PARTITION BY s.in_txn_id ORDER BY s.ts) AS rn
  FROM (
    SELECT a.in_txn_id, a.ts, SUM(b.amount) AS out_amount, COUNT(DISTINCT b.payee) AS payee_cnt
    FROM outflow a JOIN outflow b ON b.in_txn_id = a.in_txn_id AND b.ts <= a.ts
    GROUP BY a.in_txn_id, a.ts
  ) s
  JOIN inflow i ON i.txn_id = s.in_txn_id
  WHERE s.payee_cnt >= 3 AND s.out_amount >= i.amount * CASE i.risk_level WHEN '高' THEN 0.6 WHEN '中' THEN 0.8 ELSE 0.9 END
)
WHERE rn = 1;

INSERT INTO aml_pass_through
SELECT a.*, u.in_txn_id
FROM alerts a
LEFT JOIN (SELECT o.txn_id, o.in_txn_id FROM outflow o JOIN alerts p ON p.in_txn_id = o.in_txn_id) u
  ON u.txn_id = a.in_txn_id;
