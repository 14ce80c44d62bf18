-- A bounded OVER window drops a row only when its own card has moved on, so lateness is tested here.
CREATE TEMPORARY VIEW valid_txn AS
SELECT txn_id, card_no, amount, NULLIF(city, '') AS city, txn_time
FROM dwd_card_txn
WHERE txn_type = '消费' AND resp_code = '00'
  AND (CURRENT_WATERMARK(txn_time) IS NULL OR txn_time > CURRENT_WATERMARK(txn_time));

CREATE TEMPORARY VIEW features AS
SELECT txn_id, card_no, COUNT(*) OVER w AS txn_cnt, SUM(amount) OVER w AS amount, COUNT(DISTINCT city) OVER w AS city_cnt
FROM valid_txn
WINDOW w AS (PARTITION BY card_no ORDER BY txn_time RANGE BETWEEN INTERVAL '10' MINUTE PRECEDING AND CURRENT ROW);

CREATE TEMPORARY VIEW exemptions AS
SELECT card_no, MAX(exempt_rule = '大额') AS large_ok, MAX(exempt_rule = '多地') AS cities_ok, MAX(exempt_rule = '高频') AS often_ok
FROM dim_card_whitelist
GROUP BY card_no;

INSERT INTO risk_card_velocity
SELECT *
FROM (
  SELECT f.*, CASE WHEN f.amount > ${amount_limit} AND e.large_ok IS NOT TRUE THEN '大额'
                   WHEN f.city_cnt >= 3 AND e.cities_ok IS NOT TRUE THEN '多地'
                   WHEN f.txn_cnt >= 5 AND e.often_ok IS NOT TRUE THEN '高频' END AS hit_rule
  FROM features f LEFT JOIN exemptions e ON e.card_no = f.card_no
)
WHERE hit_rule IS NOT NULL;
