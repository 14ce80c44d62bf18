CREATE TEMPORARY VIEW edges AS
SELECT 'out' AS direction, payer_id AS source, payee_id AS target, amount_cents
FROM transfers WHERE sent_on BETWEEN '${from_day}' AND '${to_day}'
UNION ALL
SELECT 'in', payee_id, payer_id, amount_cents
FROM transfers WHERE sent_on BETWEEN '${from_day}' AND '${to_day}';

CREATE TEMPORARY TABLE followed AS
SELECT direction, 0 AS hop, account_id AS target, 0 AS amount_cents
FROM accounts, unnest(ARRAY['out', 'in']) AS direction
WHERE account_id IN (${accounts});

CREATE TEMPORARY VIEW reached AS
SELECT direction, target AS account_id, min(hop) AS hop FROM followed GROUP BY direction, target;

CREATE TEMPORARY VIEW onward AS
SELECT direction, account_id AS source, hop FROM reached JOIN accounts USING (account_id) WHERE NOT is_clearing;

SET enable_nestloop = off;
SET enable_mergejoin = off;
INSERT INTO followed SELECT direction, 1, target, amount_cents FROM edges JOIN onward USING (direction, source) WHERE hop = 0;
INSERT INTO followed SELECT direction, 2, target, amount_cents FROM edges JOIN onward USING (direction, source) WHERE hop = 1;
INSERT INTO followed SELECT direction, 3, target, amount_cents FROM edges JOIN onward USING (direction, source) WHERE hop = 2;
INSERT INTO followed SELECT direction, 4, target, amount_cents FROM edges JOIN onward USING (direction, source) WHERE hop = 3;

DELETE FROM money_trail;
INSERT INTO money_trail
SELECT direction, hop, transfers, amount_cents, coalesce(new_accounts, 0)
FROM (
    SELECT direction, hop, count(*) AS transfers, sum(amount_cents) AS amount_cents
    FROM followed WHERE hop > 0 GROUP BY direction, hop
) AS totals
LEFT JOIN (SELECT direction, hop, count(*) AS new_accounts FROM reached GROUP BY direction, hop) AS firsts
    USING (direction, hop);
