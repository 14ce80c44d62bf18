WITH detail AS (
  SELECT p.advertiser_id, i.imp_id, c.click_id, v.conv_id,
         CASE WHEN p.bill_type = 'CPM' THEN i.price_fen * 0.00001
              WHEN c.click_id IS NOT NULL THEN i.price_fen * 0.01
              ELSE 0 END AS cost
  FROM dwd.ad_impression i
  JOIN dim.ad_plan p ON p.plan_id = i.plan_id
  LEFT JOIN dwd.ad_click c ON c.imp_id = i.imp_id AND c.is_spam <> 1
  LEFT JOIN ods.ad_conversion v ON v.click_id = c.click_id
  WHERE substr(i.imp_time, 1, 10) = '${bizdate}'
)
INSERT OVERWRITE TABLE ads.advertiser_daily_report
SELECT advertiser_id, count(DISTINCT imp_id), count(DISTINCT click_id), count(DISTINCT conv_id), sum(cost),
       round(count(click_id) / count(imp_id), 4),
       round(sum(cost) / count(DISTINCT conv_id), 2)
FROM detail
GROUP BY advertiser_id;
