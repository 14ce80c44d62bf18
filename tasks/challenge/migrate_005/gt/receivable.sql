CREATE TEMP TABLE inv AS
SELECT * REPLACE (coalesce(due, last_day(issued + INTERVAL 1 MONTH)) AS due), amount AS rest FROM invoice WHERE issued <= m_last() AND amount > 0;
CREATE TEMP TABLE pay AS
SELECT pay_id, coalesce(p.cust_id, i.cust_id) AS cust_id, paid_on, p.amount, p.amount AS rest, inv_id AS named
FROM payment p LEFT JOIN inv i ON inv_id = TRY_CAST(regexp_extract(upper(memo), 'ZD-?(\d{1,5})', 1) AS INT) AND coalesce(p.cust_id, i.cust_id) = i.cust_id
WHERE paid_on <= m_last() AND p.amount > 0
UNION ALL SELECT -inv_id, cust_id, issued, -amount, -amount, NULL FROM invoice WHERE issued <= m_last() AND amount < 0;
CREATE OR REPLACE TABLE ar_match (pay_id INT, inv_id INT, round_no INT, amount DECIMAL(9,2));
CREATE TEMP VIEW open_inv AS
FROM (SELECT * REPLACE (amount - coalesce(taken, 0) AS rest) FROM inv LEFT JOIN (SELECT inv_id, sum(amount) AS taken FROM ar_match GROUP BY 1) USING (inv_id)) WHERE rest > 0;
CREATE TEMP VIEW open_pay AS
FROM (SELECT * REPLACE (amount - coalesce(taken, 0) AS rest) FROM pay LEFT JOIN (SELECT pay_id, sum(amount) AS taken FROM ar_match GROUP BY 1) USING (pay_id)) WHERE rest > 0;

INSERT INTO ar_match
SELECT pay_id, inv_id, 1, least(p.rest, i.rest + p.rest - sum(p.rest) OVER (PARTITION BY inv_id ORDER BY paid_on, pay_id)) AS part
FROM pay p JOIN inv i ON inv_id = named QUALIFY part > 0;
INSERT INTO ar_match
SELECT pay_id, inv_id, 2, rest
FROM (SELECT *, row_number() OVER (PARTITION BY cust_id, rest ORDER BY paid_on, pay_id) AS n FROM open_pay)
JOIN (SELECT *, row_number() OVER (PARTITION BY cust_id, rest ORDER BY issued DESC, inv_id) AS n FROM open_inv) USING (cust_id, rest, n);
INSERT INTO ar_match
SELECT pay_id, inv_id, 3, least(p.upto, i.upto) - greatest(p.upto - p.rest, i.upto - i.rest) AS part
FROM (SELECT *, sum(rest) OVER (PARTITION BY cust_id ORDER BY paid_on, pay_id) AS upto FROM open_pay) p
JOIN (SELECT *, sum(rest) OVER (PARTITION BY cust_id ORDER BY due, inv_id) AS upto FROM open_inv) i USING (cust_id) WHERE part > 0;

CREATE OR REPLACE TABLE ar_aging AS
WITH aged AS (
  SELECT cust_id, sum(rest) FILTER (late < 1) AS not_due, sum(rest) FILTER (late BETWEEN 1 AND 30) AS d30,
         sum(rest) FILTER (late BETWEEN 31 AND 90) AS d90, sum(rest) FILTER (late > 90) AS older,
         sum(fen(rest * CASE WHEN late > 180 THEN NULL WHEN late > 90 THEN 0.5 WHEN late > 30 THEN 0.2 WHEN late > 0 THEN 0.05 END)) AS provision
  FROM (SELECT *, m_last() - due AS late FROM open_inv WHERE rest > 5 OR rest = amount) GROUP BY 1),
sides AS (FROM aged FULL JOIN (SELECT coalesce(cust_id, 0) AS cust_id, sum(rest) AS advance FROM open_pay GROUP BY 1) USING (cust_id)),
speed AS (
  SELECT i.cust_id, div0(sum(m.amount * greatest(paid_on - issued, 0)), sum(m.amount)) AS days_to_pay
  FROM ar_match m JOIN inv i USING (inv_id) JOIN payment USING (pay_id) GROUP BY 1)
SELECT sides.*, days_to_pay,
       IF(terms <> '现结', older > 500 OR coalesce(not_due, 0) + coalesce(d30, 0) + coalesce(d90, 0) > credit, NULL) AS on_hold
FROM sides LEFT JOIN speed USING (cust_id) LEFT JOIN customer USING (cust_id);
