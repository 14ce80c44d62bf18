SET @day = DATE '${as_of}';

DELETE FROM ar_aging;
INSERT INTO ar_aging
WITH receipt AS (
    SELECT customer_id, invoice_id, amount_fen * 0.01 AS yuan FROM ar_receipt
    WHERE received_on <= @day AND (bounced_on IS NULL OR bounced_on > @day)
), invoice AS (
    SELECT invoice_id, customer_id, issued_on, amount,
        DATEDIFF(@day, IF(counted_from = '开票日', issued_on, LAST_DAY(issued_on))) - days AS late,
        LEAST(amount, COALESCE((SELECT SUM(yuan) FROM receipt r WHERE r.invoice_id = i.invoice_id), 0)) AS applied
    FROM ar_invoice i JOIN ar_term USING (term) WHERE issued_on <= @day AND state <> '作废'
), pool AS (
    SELECT customer_id, SUM(yuan) AS cash
    FROM (SELECT customer_id, yuan FROM receipt UNION ALL SELECT customer_id, -applied FROM invoice) x GROUP BY customer_id
), aged AS (
    SELECT customer_id, late, cash, COALESCE(amount - applied, 0) AS owed,
        GREATEST(0, LEAST(amount - applied,
            SUM(amount - applied) OVER (PARTITION BY customer_id ORDER BY late DESC, invoice_id) - cash)) AS rest
    FROM pool LEFT JOIN invoice USING (customer_id)
)
SELECT customer_id, SUM(IF(late <= 0, rest, 0)), SUM(IF(late BETWEEN 1 AND 30, rest, 0)),
    SUM(IF(late BETWEEN 31 AND 90, rest, 0)), SUM(IF(late > 90, rest, 0)), GREATEST(MAX(cash) - SUM(owed), 0)
FROM aged GROUP BY customer_id HAVING MAX(cash) <> SUM(owed);
