WITH priced AS (
  SELECT *, (
    SELECT arg_min(price_li, click_time) FROM dwd_ad_click c LEFT JOIN dim_spam_verdict USING (verdict_cd)
    WHERE c.request_id = i.request_id AND c.slot_no = i.slot_no AND handling IS DISTINCT FROM '拦截'
      AND date_diff('second', show_time, click_time) BETWEEN 0 AND 300
  ) AS price
  FROM (SELECT DISTINCT * EXCLUDE (seq) FROM dwd_ad_impression) i
)
SELECT time_bucket(INTERVAL 10 MINUTE, show_time) AS window_start, campaign_id, count(*) AS impressions,
       count(price) AS clicked, round(count(price) / count(*), 4) AS ctr, coalesce(sum(price), 0)::BIGINT * 0.001 AS cost
FROM priced
GROUP BY 1, 2
