SET @day = DATE '${bill_date}';

CREATE TEMPORARY TABLE pair AS
WITH subsidy AS (
    SELECT file_id, line_no, SUM(CAST(SUBSTRING_INDEX(REPLACE(note, '元', ''), '立减', -1) AS DECIMAL(16,2))) * 100 AS fen
    FROM bill_line, JSON_TABLE(CONCAT('[', REPLACE(JSON_QUOTE(memo), '，', '","'), ']'), '$[*]' COLUMNS (note VARCHAR(40) PATH '$')) j
    WHERE note LIKE '%立减%' GROUP BY file_id, line_no
), bill AS (
    SELECT DISTINCT f.channel, l.memo, TRIM(REPLACE(l.trade_no, '`', '')) COLLATE utf8mb4_bin AS trade_no,
        IF(l.kind IN ('支付', '消费', 'charge'), 'PAY', 'REFUND') AS biz_type,
        ABS(CAST(REPLACE(l.amount, ',', '') AS DECIMAL(16,2))) * IF(c.amount_unit = '元', 100, 1)
            + COALESCE(s.fen, 0) AS fen
    FROM (
        SELECT *, ROW_NUMBER() OVER (PARTITION BY channel ORDER BY version DESC) AS n
        FROM bill_file WHERE bill_date = @day AND check_result = '通过'
    ) f JOIN bill_line l USING (file_id) JOIN pay_channel c USING (channel) LEFT JOIN subsidy s USING (file_id, line_no)
    WHERE f.n = 1 AND l.kind IN ('支付', '消费', 'charge', '退款', '退货', 'refund')
)
SELECT channel, trade_no, biz_type, SUM(a) AS a, SUM(b) AS b
FROM (
    SELECT channel, trade_no COLLATE utf8mb4_bin AS trade_no, biz_type, amount_fen AS a, NULL AS b
    FROM pay_txn JOIN pay_channel USING (channel) JOIN pay_status USING (status)
    -- gw2 finishes eight hours after the order was made: it writes Beijing time.
    WHERE funds_moved = 1 AND DATE(finished_at + INTERVAL (utc_offset_hours - cut_hour - IF(gateway = 'gw2', 8, 0)) HOUR) = @day
    UNION ALL SELECT channel, trade_no, biz_type, NULL, fen FROM bill
) sides GROUP BY channel, trade_no, biz_type;

START TRANSACTION;
UPDATE rec_break r JOIN pair p USING (channel, trade_no, biz_type)
SET r.our_fen = COALESCE(r.our_fen, p.a), r.their_fen = COALESCE(r.their_fen, p.b)
WHERE r.status = 'OPEN' AND r.opened_on < @day AND (p.a IS NULL OR p.b IS NULL);

UPDATE rec_break SET status = 'CLEARED', closed_on = @day WHERE status = 'OPEN' AND our_fen = their_fen;
UPDATE rec_break SET break_type = 'AMOUNT' WHERE status = 'OPEN' AND our_fen <> their_fen;

INSERT INTO rec_break
SELECT channel, trade_no, biz_type, CASE WHEN a IS NULL THEN 'LONG' WHEN b IS NULL THEN 'SHORT' ELSE 'AMOUNT' END,
    a, b, 'OPEN', @day, NULL
FROM pair WHERE NOT (a <=> b)
ON DUPLICATE KEY UPDATE opened_on = rec_break.opened_on;

UPDATE rec_break JOIN pay_channel USING (channel) SET status = 'ESCALATED'
WHERE status = 'OPEN' AND break_type <> 'AMOUNT' AND DATEDIFF(@day, opened_on) >= hold_days;

REPLACE INTO rec_daily
SELECT @day, channel, COALESCE(SUM(a = b), 0), COALESCE(SUM(IF(biz_type = 'PAY', a, -a)), 0), COALESCE(SUM(IF(biz_type = 'PAY', b, -b)), 0)
FROM pay_channel LEFT JOIN pair USING (channel) GROUP BY channel;
COMMIT;
