WITH valid AS (
  FROM (SELECT *, max(txn_time) OVER (ORDER BY seq) AS newest FROM dwd_card_txn)
  WHERE date_diff('second', txn_time, newest) < 60 AND txn_type = '消费' AND resp_code = '00'
), features AS (
  SELECT a.txn_id, a.card_no, count(*) AS txn_cnt_10m, sum(b.amount) AS amount_10m,
         count(DISTINCT b.city) FILTER (b.city <> '') AS city_cnt_10m
  FROM valid a JOIN valid b ON a.card_no = b.card_no AND date_diff('second', b.txn_time, a.txn_time) BETWEEN 0 AND 600
  GROUP BY ALL
), hits AS (
  SELECT *, '大额' AS hit_rule, 1 AS priority FROM features WHERE amount_10m > ${amount_limit}
  UNION ALL SELECT *, '多地', 2 FROM features WHERE city_cnt_10m >= 3
  UNION ALL SELECT *, '高频', 3 FROM features WHERE txn_cnt_10m >= 5
)
SELECT txn_id, card_no, txn_cnt_10m, amount_10m, city_cnt_10m, arg_min(hit_rule, priority) AS hit_rule
FROM hits h ANTI JOIN dim_card_whitelist w ON w.card_no = h.card_no AND w.exempt_rule = h.hit_rule
GROUP BY ALL
