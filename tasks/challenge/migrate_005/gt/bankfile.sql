CREATE TEMP TABLE due AS
WITH spent AS (SELECT cust_id, sum(freight) AS freight FROM waybill WHERE in_month(created) GROUP BY 1),
referred AS (SELECT referrer AS cust_id, sum(floor(freight) * 0.01) AS bonus FROM customer JOIN spent USING (cust_id) WHERE referrer <> cust_id GROUP BY 1)
SELECT cust_id, cust_name, translate(bank_acct, ' -', '') AS acct, fen(coalesce(freight * 0.03 + greatest(freight - 300, 0) * 0.03, 0) + coalesce(bonus, 0)) AS amount,
       CASE WHEN amount < 1 THEN '不足一元' WHEN coalesce(acct, '') = '' THEN '没有账号' WHEN length(acct) NOT IN (16, 19) THEN '账号' || length(acct) || '位'
            WHEN list_sum([IF(n % 2 = 0, [0, 2, 4, 6, 8, 1, 3, 5, 7, 9][acct[-n]::INT + 1], acct[-n]::INT) FOR n IN range(1, length(acct) + 1)]) % 10 <> 0 THEN '账号校验失败' END AS reason
FROM customer LEFT JOIN spent USING (cust_id) LEFT JOIN referred USING (cust_id) WHERE terms <> '现结';
CREATE OR REPLACE TABLE bank_refused AS SELECT cust_id, amount, reason FROM due WHERE reason IS NOT NULL AND amount > 0;

CREATE TEMP TABLE batched AS
WITH RECURSIVE queue AS (SELECT *, acct[:6] AS bank, (amount * 100)::INT AS cents, row_number() OVER (ORDER BY acct[:6], amount DESC, cust_id) AS n FROM due WHERE reason IS NULL),
run AS (
  SELECT 0 AS n, 0 AS batch_no, 0 AS items, fen(0) AS total, 0 AS digest, '' AS last_bank
  UNION ALL
  SELECT n, batch_no + fresh::INT, IF(fresh, 0, items) + 1, IF(fresh, 0, total) + amount, xor(digest * 31 + right(acct, 4)::INT, cents) % 65521, bank
  FROM (SELECT q.*, r.* EXCLUDE (n), bank <> last_bank OR items = 8 OR total + amount > 150 AS fresh FROM run r JOIN queue q ON q.n = r.n + 1))
SELECT *, n = max(n) OVER (PARTITION BY batch_no) AS closes FROM run JOIN queue USING (n);

CREATE TEMP MACRO gbk(_s) AS (strlen(_s) + length(_s)) // 2;
CREATE OR REPLACE TABLE bank_line AS
SELECT 1 AS line_no, 'H' || strftime(add_workdays(m_last(), 3), '%Y%m%d') || '顺达快运返利    |' AS content
UNION ALL SELECT n + batch_no, printf('D%02d%-19s', items, acct) || cut || repeat(' ', 15 - gbk(cut)) || printf('%10d|', cents)
FROM (SELECT *, [left(cust_name, i) FOR i IN range(16) IF gbk(left(cust_name, i)) <= 15][-1] AS cut FROM batched)
UNION ALL SELECT n + batch_no + 1, printf('T%03d%4d', batch_no, items) || lpad(format('{:,.2f}', total::DOUBLE), 11, ' ') || hex(digest) FROM batched WHERE closes;

CREATE OR REPLACE TABLE bank_slip AS
SELECT batch_no, items, total, '人民币' || regexp_replace(regexp_replace(regexp_replace(spelled, '(零[仟佰拾角分]?)+', '零', 'g'), '零([万元])', '\1'), '零$', '整') AS in_words
FROM (SELECT *, (total * 100)::BIGINT::TEXT AS digits,
             array_to_string(['零壹贰叁肆伍陆柒捌玖'[digits[-i]::INT + 1] || '分角元拾佰仟万拾佰仟'[i] FOR i IN range(length(digits), 0, -1)], '') AS spelled
      FROM batched WHERE closes);
