CREATE TEMPORARY VIEW pairs AS
SELECT i.request_id, i.slot_no, i.campaign_id, CAST(i.show_time AS TIMESTAMP(3)) AS show_time,
       c.price_li, c.verdict_cd, CAST(c.click_time AS TIMESTAMP(3)) AS click_time
FROM dwd_ad_impression i
LEFT JOIN dwd_ad_click c
  ON c.request_id = i.request_id AND c.slot_no = i.slot_no
 AND c.click_time BETWEEN i.show_time AND i.show_time + INTERVAL '5' MINUTE;

-- One row for each impression: its first valid click if it has one.
CREATE TEMPORARY VIEW impressions AS
SELECT campaign_id, show_time, price_li, is_valid
FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY request_id, slot_no ORDER BY is_valid DESC, click_time ASC) AS rn
  FROM (
    SELECT p.*, CASE WHEN p.click_time IS NOT NULL AND COALESCE(v.handling, '') <> '拦截' THEN 1 ELSE 0 END AS is_valid
    FROM pairs p LEFT JOIN dim_spam_verdict v ON v.verdict_cd = p.verdict_cd
  )
)
WHERE rn = 1;

INSERT INTO dws_ad_ctr_10min
SELECT window_start, campaign_id, COUNT(*), SUM(is_valid),
       CAST(ROUND(CAST(SUM(is_valid) AS DOUBLE) / COUNT(*), 4) AS DECIMAL(6, 4)),
       SUM(CASE WHEN is_valid = 1 THEN price_li ELSE 0 END) * 0.001
FROM (
  SELECT *, TIMESTAMPADD(MINUTE, CAST(MINUTE(show_time) / 10 * 10 AS INT), FLOOR(show_time TO HOUR)) AS window_start
  FROM impressions
)
GROUP BY window_start, campaign_id;
