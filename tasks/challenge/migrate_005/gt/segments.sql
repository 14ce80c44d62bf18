CREATE TEMP TABLE sent AS
SELECT cust_id, created::DATE AS sent_on, freight, product, (m_last() - sent_on) // 7 AS ago FROM waybill SEMI JOIN customer USING (cust_id)
WHERE created >= m_next() - 56 AND created < m_next() AND wb_id NOT IN (SELECT wb_id FROM scan WHERE op = '退回');
CREATE TEMP TABLE sums AS SELECT cust_id, m_last() - max(sent_on) AS recency, count(DISTINCT sent_on) AS frequency, sum(freight) AS money FROM sent GROUP BY 1;

CREATE OR REPLACE TABLE seg_customer AS
WITH scored AS (
  SELECT cust_id, money, sum(money) OVER () AS total, sum(money) OVER (ORDER BY money DESC, cust_id) AS upto,
         concat(ntile(4) OVER (ORDER BY recency DESC, cust_id), 1 + floor(percent_rank() OVER (ORDER BY frequency) * 3.999)::INT, 1 + len([c FOR c IN cuts IF c <= money])) AS rfm
  FROM sums, (SELECT quantile_disc(money, [0.25, 0.5, 0.75]) AS cuts FROM sums)),
liked AS (
  SELECT cust_id, string_agg(product, '、' ORDER BY product) AS favourite
  FROM (SELECT cust_id, product FROM sent GROUP BY 1, 2 QUALIFY rank() OVER (PARTITION BY cust_id ORDER BY count(*) DESC) = 1) GROUP BY 1),
slopes AS (
  SELECT cust_id, div2(count(*) * sum(x * y) - sum(x) * sum(y), count(*) * sum(x * x) - sum(x) * sum(x)) AS trend
  FROM (SELECT cust_id, -ago AS x, sum(freight) AS y FROM sent GROUP BY 1, 2) GROUP BY 1 HAVING count(*) >= 3)
SELECT cust_id, rfm, favourite, trend, chr(65 + (upto - money >= total * 0.7)::INT + (upto > total * 0.9)::INT) AS abc,
       CASE WHEN regexp_matches(rfm, '^[34]{3}$') THEN '重要价值' WHEN regexp_matches(rfm, '^[12].4|^[12][34]3') THEN '重要挽留'
            WHEN rfm LIKE '41_' THEN '新客' WHEN rfm < '200' THEN '沉睡' ELSE '一般' END AS segment
FROM scored JOIN liked USING (cust_id) LEFT JOIN slopes USING (cust_id);

CREATE OR REPLACE TABLE seg_cohort AS
SELECT cohort, week_no, active, active * 100 // size AS retained_pct, (active - lag(active) OVER w) * 100 // nullif(lag(active) OVER w, 0) AS change_pct
FROM (SELECT IF(signed_on < m_first() - INTERVAL 1 YEAR, '老客户', isoyear(signed_on) || '年' || quarter(signed_on) || '季度') AS cohort, 8 - ago AS week_no, count(*) AS size, count(hit) AS active
      FROM customer CROSS JOIN range(8) t(ago) LEFT JOIN (SELECT DISTINCT cust_id, ago, 1 AS hit FROM sent) USING (cust_id, ago) WHERE signed_on < m_next() GROUP BY 1, 2)
WHERE active > 0 OR week_no > 4 WINDOW w AS (PARTITION BY cohort ORDER BY week_no);

CREATE OR REPLACE TABLE seg_churn AS
SELECT cust_id, usual_gap, recency AS silent_days, div2(money * 30, 56 - recency) AS at_risk, owners[row_number() OVER (ORDER BY money DESC, cust_id) % len(owners)] AS owner_id
FROM (SELECT cust_id, median(gap) AS usual_gap
      FROM (SELECT cust_id, sent_on - lag(sent_on) OVER (PARTITION BY cust_id ORDER BY sent_on) AS gap FROM (SELECT DISTINCT cust_id, sent_on FROM sent))
      GROUP BY 1 HAVING count(gap) >= 2)
JOIN sums USING (cust_id), (SELECT list(staff_id ORDER BY hired, staff_id) AS owners FROM staff WHERE post = '客服' AND coalesce(left_on > m_last(), true))
WHERE recency > greatest(usual_gap * 1.5, 3);
