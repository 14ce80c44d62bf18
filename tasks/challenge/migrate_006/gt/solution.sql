-- Hive 把文本和数字都转成 DOUBLE 再比较；Spark 会把文本截成整数，在 IN 里又把数字转成文本。
INSERT OVERWRITE TABLE loan_plan
SELECT l.loan_no, l.term_no, l.cust_no,
  nvl(p.product_name, '其他'),
  -- 月末放款的，Hive 每期都取月末。
  CAST(IF(to_date(l.loan_date) = last_day(l.loan_date), last_day(l.same_day), l.same_day) AS STRING),
  IF(l.term_no < l.terms, l.per_term, l.principal - l.per_term * (l.terms - 1)),
  IF(CAST(l.fee_pct AS DOUBLE) > 0, round(l.principal * CAST(l.fee_pct AS DECIMAL(6,2)) / 100, 2), 0),
  p.grace_days, p.penalty_cap,
  -- 除了这几种写法，任何文本在 Hive 里都是真，N 和“否”也不例外。
  concat('代扣:', upper(CAST(lower(l.auto_debit) NOT IN ('', '0', 'false', 'no', 'off') AS STRING)))
FROM (
  SELECT *, add_months(loan_date, term_no) AS same_day, CAST(round(principal / terms, 2) AS DECIMAL(12,2)) AS per_term
  FROM loan LATERAL VIEW explode(sequence(1, terms)) t AS term_no
  WHERE loan_date <= '${bizdate}'
) l
LEFT JOIN product p ON CAST(l.product_code AS DOUBLE) = p.product_id;

-- Hive 的 greatest 和 least 遇到 NULL 就是 NULL，Spark 的会跳过它。
WITH valued AS (
  SELECT loan_no, term_no, amount,
    -- 没有秒的时间，Hive 只读出日期。
    CAST(to_date(CAST(IF(length(paid_at) = 16, left(paid_at, 10), paid_at) AS TIMESTAMP) + INTERVAL 7 HOURS) AS STRING) AS value_day
  FROM repay
  WHERE CAST(status AS DOUBLE) IN (1, 3)
), repaid AS (
  SELECT loan_no, term_no, sum(amount) AS paid, max(value_day) AS last_day
  FROM valued WHERE value_day <= '${bizdate}' GROUP BY loan_no, term_no
), term AS (
  SELECT p.*, p.principal_due + p.fee_due AS due, nvl(r.paid, 0) AS paid,
    IF(r.paid >= p.principal_due + p.fee_due, r.last_day, NULL) AS settled_on
  FROM loan_plan p LEFT JOIN repaid r ON r.loan_no = p.loan_no AND r.term_no = p.term_no
  WHERE p.due_date <= '${bizdate}'
), late AS (
  SELECT *, IF(grace_days IS NULL, NULL, greatest(datediff(nvl(settled_on, '${bizdate}'), due_date) - grace_days, 0)) AS late_days
  FROM term
)
INSERT OVERWRITE TABLE term_status
SELECT loan_no, term_no, cust_no, product_name, paid, greatest(due - paid, 0), settled_on, late_days,
  IF(late_days IS NULL OR penalty_cap IS NULL, 0, least(round(due * late_days * 0.0005, 2), penalty_cap))
FROM late;

-- Hive 的 hash 对带符号的 UTF-8 字节逐个做 h * 31 + b，多个参数再同样合并。NULL 是 0，INT 溢出后回绕。
CREATE OR REPLACE TEMPORARY VIEW hashed_customer AS
SELECT *, transform(array(nvl(city, ''), cust_no), text -> aggregate(
  regexp_extract_all(hex(text), '..', 0), 0, (h, b) -> h * 31 + CAST(CAST(conv(b, 16, 10) AS INT) AS TINYINT))) AS hashes
FROM customer;

INSERT OVERWRITE TABLE cust_risk
SELECT c.cust_no, c.city,
  concat(mask(left(c.id_no, length(c.id_no) - 4)), right(c.id_no, 4)),
  IF(length(c.id_no) < 10, '', substr(c.id_no, -10, 6)),  -- 起点超出开头时，Hive 给空串。
  t.products, t.owed, t.max_late, t.late_std,
  IF(c.inner_score IS NULL OR c.bureau_score IS NULL, NULL, greatest(c.inner_score, c.bureau_score)),
  c.bucket_no,
  CASE WHEN c.bucket_no < 20 THEN '对照组' WHEN c.bucket_no < 60 THEN '短信优先' ELSE '电话优先' END
FROM (SELECT *, pmod(hashes[0] * 31 + hashes[1], 100) AS bucket_no FROM hashed_customer) c
JOIN (
  SELECT cust_no, concat_ws('、', sort_array(collect_set(product_name))) AS products, sum(owed + penalty) AS owed,
    max(late_days) AS max_late, stddev_pop(late_days) AS late_std
  FROM term_status
  GROUP BY cust_no
) t ON t.cust_no = c.cust_no;

-- Hive 4 排序时把 NULL 当作最大，Spark 当作最小。
INSERT OVERWRITE TABLE collect_queue
SELECT r.cust_no, r.strategy,
  CASE WHEN r.max_late > 90 THEN 'M4+' WHEN r.max_late > 0 THEN concat('M', ceil(r.max_late / 30)) ELSE '提醒' END,
  c.hashes[1] % 6,
  row_number() OVER (PARTITION BY r.strategy
    ORDER BY nvl(array_position(array('成都', '深圳', '上海'), r.city), 0) DESC, r.score NULLS LAST, r.cust_no),
  size(collect_set(r.city) OVER (PARTITION BY r.strategy)),
  sum(r.owed) OVER (PARTITION BY r.strategy ORDER BY r.max_late DESC NULLS FIRST)
FROM cust_risk r JOIN hashed_customer c ON c.cust_no = r.cust_no
WHERE r.owed > 0;
