-- 贷后日批。每天凌晨全量重算。
SET mapreduce.job.queuename=risk;
SET hive.exec.parallel=false;

-- 1. 还款计划：等本等费，每月对日还款，尾差放在最后一期
INSERT OVERWRITE TABLE loan_plan
SELECT l.loan_no, l.term_no, l.cust_no,
       nvl(p.product_name, '其他'),
       add_months(l.loan_date, l.term_no),
       if(l.term_no < l.terms, l.per_term, l.principal - l.per_term * (l.terms - 1)),
       -- 免息活动的费率是 0 或者空
       if(l.fee_pct > 0, round(l.principal * cast(l.fee_pct AS DECIMAL(6,2)) / 100, 2), 0),
       p.grace_days, p.penalty_cap,
       concat('代扣:', cast(cast(l.auto_debit AS BOOLEAN) AS STRING))
FROM (
  SELECT loan_no, cust_no, product_code, principal, terms, fee_pct, loan_date, auto_debit,
         t.pos + 1 AS term_no, cast(round(principal / terms, 2) AS DECIMAL(12,2)) AS per_term
  FROM loan LATERAL VIEW posexplode(split(space(terms - 1), ' ')) t AS pos, blank
  WHERE loan_date <= '${bizdate}'
) l
LEFT JOIN product p ON l.product_code = p.product_id;

-- 2. 已到期各期的还款情况。17 点日切，之后的还款算下一天
INSERT OVERWRITE TABLE term_status
SELECT loan_no, term_no, cust_no, product_name, paid, owed, settled_on, late_days,
       -- 日万五，不超过产品的上限
       nvl(least(cast(round(due * late_days * 0.0005, 2) AS DECIMAL(12,2)), penalty_cap), 0)
FROM (
  SELECT s.*, greatest(datediff(nvl(settled_on, '${bizdate}'), due_date) - grace_days, 0) AS late_days
  FROM (
    SELECT p.loan_no, p.term_no, p.cust_no, p.product_name, p.due_date, p.grace_days, p.penalty_cap,
           p.principal_due + p.fee_due AS due,
           nvl(r.paid, 0) AS paid,
           greatest(p.principal_due + p.fee_due - nvl(r.paid, 0), 0) AS owed,
           if(r.paid >= p.principal_due + p.fee_due, r.last_day, NULL) AS settled_on
    FROM loan_plan p
    LEFT JOIN (
      SELECT loan_no, term_no, sum(amount) AS paid, max(value_day) AS last_day
      FROM (
        SELECT loan_no, term_no, amount,
               cast(to_date(cast(paid_at AS TIMESTAMP) + INTERVAL '7' HOUR) AS STRING) AS value_day
        FROM repay
        WHERE status IN (1, 3)  -- 1 成功，3 线下核销
      ) v
      WHERE value_day <= '${bizdate}'
      GROUP BY loan_no, term_no
    ) r ON r.loan_no = p.loan_no AND r.term_no = p.term_no
    WHERE p.due_date <= '${bizdate}'
  ) s
) d;

-- 3. 客户风险与策略分组
INSERT OVERWRITE TABLE cust_risk
SELECT cust_no, city, id_masked, id_tail, products, owed, max_late, late_std, score, bucket_no,
       CASE WHEN bucket_no < 20 THEN '对照组' WHEN bucket_no < 60 THEN '短信优先' ELSE '电话优先' END
FROM (
  SELECT c.cust_no, c.city,
         mask_show_last_n(c.id_no, 4) AS id_masked,
         substr(c.id_no, -10, 6) AS id_tail,
         t.products, t.owed, t.max_late, t.late_std,
         greatest(c.inner_score, c.bureau_score) AS score,  -- 取较高的评分
         pmod(hash(c.city, c.cust_no), 100) AS bucket_no
  FROM customer c
  JOIN (
    SELECT cust_no, concat_ws('、', sort_array(collect_set(product_name))) AS products, sum(owed + penalty) AS owed,
           max(late_days) AS max_late, stddev(late_days) AS late_std
    FROM term_status
    GROUP BY cust_no
  ) t ON t.cust_no = c.cust_no
) x;

-- 4. 催收队列：重点城市在前，然后评分低的先打
INSERT OVERWRITE TABLE collect_queue
SELECT cust_no, strategy,
       CASE WHEN max_late > 90 THEN 'M4+' WHEN max_late > 0 THEN concat('M', ceil(max_late / 30)) ELSE '提醒' END,
       hash(cust_no) % 6,  -- 坐席 0 到 5
       row_number() OVER (PARTITION BY strategy ORDER BY city_rank DESC, score, cust_no),
       count(DISTINCT city) OVER (PARTITION BY strategy),
       -- 逾期不比他短的客户一共欠多少
       sum(owed) OVER (PARTITION BY strategy ORDER BY max_late DESC)
FROM (SELECT r.*, field(city, '成都', '深圳', '上海') AS city_rank FROM cust_risk r WHERE owed > 0) q;
