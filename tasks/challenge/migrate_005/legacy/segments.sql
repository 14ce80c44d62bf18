-- 客户分层：RFM 和 ABC 分类、按签约季度的周留存，以及流失预警。
CREATE TABLE seg_customer (cust_id int PRIMARY KEY, rfm text, segment text, abc text, favourite text, trend numeric(8,2));
CREATE TABLE seg_cohort (cohort text, week_no int, active int, retained_pct int, change_pct int, PRIMARY KEY (cohort, week_no));
CREATE TABLE seg_churn (cust_id int PRIMARY KEY, usual_gap numeric(5,1), silent_days int, at_risk numeric(9,2), owner_id int);

-- 近八周的有效运单：退回的不算
CREATE TEMP TABLE seg_bill AS
SELECT w.cust_id, w.created::date AS sent_on, w.freight, w.product, (m_last() - w.created::date) / 7 AS weeks_ago
  FROM waybill w JOIN customer USING (cust_id)
 WHERE w.created >= m_next() - 56 AND w.created < m_next()
   AND w.wb_id NOT IN (SELECT wb_id FROM scan WHERE op = '退回');

CREATE TEMP TABLE seg_sum AS
SELECT cust_id, m_last() - max(sent_on) AS recency, count(DISTINCT sent_on) AS frequency, sum(freight) AS money FROM seg_bill GROUP BY 1;

DO $$
DECLARE
  r record;
  v_cuts numeric[];
  v_total numeric := (SELECT sum(money) FROM seg_sum);
  v_running numeric := 0;
  v_rfm text;
  v_segment text;
BEGIN
  SELECT percentile_disc(ARRAY[0.25, 0.5, 0.75]) WITHIN GROUP (ORDER BY money) INTO v_cuts FROM seg_sum;
  FOR r IN SELECT *, ntile(4) OVER (ORDER BY recency DESC, cust_id) AS r_score,
                  1 + floor(percent_rank() OVER (ORDER BY frequency) * 3.999)::int AS f_score
             FROM seg_sum ORDER BY money DESC, cust_id LOOP
    v_rfm := concat(r.r_score, r.f_score, width_bucket(r.money, v_cuts) + 1);
    v_segment := CASE
      WHEN v_rfm ~ '^[34]{3}$' THEN '重要价值'
      WHEN v_rfm ~ '^[12].4|^[12][34]3' THEN '重要挽留'
      WHEN v_rfm LIKE '41_' THEN '新客'
      WHEN v_rfm < '200' THEN '沉睡'
      ELSE '一般' END;
    -- 排在他前面的客户还不到总额的七成，就是 A 类
    INSERT INTO seg_customer (cust_id, rfm, segment, abc)
    VALUES (r.cust_id, v_rfm, v_segment, chr(65 + (v_running >= v_total * 0.7)::int + (v_running + r.money > v_total * 0.9)::int));
    v_running := v_running + r.money;
  END LOOP;
END $$;

-- 最常用的产品，并列的都写上
UPDATE seg_customer s
   SET favourite = (SELECT string_agg(product, '、' ORDER BY product)
                      FROM (SELECT product FROM seg_bill b WHERE b.cust_id = s.cust_id
                             GROUP BY 1 ORDER BY count(*) DESC FETCH FIRST 1 ROW WITH TIES) top);

-- 每周运费的变化趋势（最小二乘的斜率）
UPDATE seg_customer s
   SET trend = t.slope
  FROM (SELECT cust_id, (count(*) * sum(x * y) - sum(x) * sum(y)) / (count(*) * sum(x * x) - sum(x) * sum(x)) AS slope
          FROM (SELECT cust_id, -weeks_ago AS x, sum(freight) AS y FROM seg_bill GROUP BY 1, 2) weekly
         GROUP BY cust_id HAVING count(*) >= 3) t
 WHERE t.cust_id = s.cust_id;

WITH members AS (
  SELECT cust_id, CASE WHEN signed_on < m_first() - interval '1 year' THEN '老客户' ELSE to_char(signed_on, 'IYYY"年"Q"季度"') END AS cohort
    FROM customer WHERE signed_on < m_next()
), grid AS (
  SELECT cohort, 8 - n AS week_no, count(*) AS size,
         count(*) FILTER (WHERE EXISTS (SELECT FROM seg_bill b WHERE b.cust_id = m.cust_id AND b.weeks_ago = n)) AS active
    FROM members m, generate_series(0, 7) AS n
   GROUP BY cohort, n
)
INSERT INTO seg_cohort
SELECT cohort, week_no, active, active * 100 / size,
       (active - lag(active) OVER w) * 100 / nullif(lag(active) OVER w, 0)
  FROM grid
 WHERE active > 0 OR week_no > 4
WINDOW w AS (PARTITION BY cohort ORDER BY week_no);

-- 沉默的天数超过平时发件间隔的一倍半就预警，轮流分给在职的客服
DO $$
DECLARE
  r record;
  v_owners int[] := ARRAY(SELECT staff_id FROM staff WHERE post = '客服' AND coalesce(left_on > m_last(), true) ORDER BY hired, staff_id);
  v_turn int := 0;
BEGIN
  FOR r IN SELECT cust_id, recency, money, percentile_cont(0.5) WITHIN GROUP (ORDER BY gap) AS usual
             FROM (SELECT cust_id, sent_on - lag(sent_on) OVER (PARTITION BY cust_id ORDER BY sent_on) AS gap
                     FROM (SELECT DISTINCT cust_id, sent_on FROM seg_bill) days) gaps
             JOIN seg_sum USING (cust_id)
            GROUP BY 1, 2, 3 HAVING count(gap) >= 2 ORDER BY money DESC, cust_id LOOP
    CONTINUE WHEN r.recency <= greatest(r.usual * 1.5, 3);
    v_turn := v_turn + 1;
    INSERT INTO seg_churn
    VALUES (r.cust_id, r.usual, r.recency, r.money * 30 / (56 - r.recency), v_owners[v_turn % cardinality(v_owners)]);
  END LOOP;
END $$;
