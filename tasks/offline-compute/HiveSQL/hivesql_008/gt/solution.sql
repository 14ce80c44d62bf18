WITH impression AS (
  SELECT i.*, p.advertiser_id, p.bill_type
  FROM dwd.ad_impression i
  JOIN dim.ad_plan p ON p.plan_id = i.plan_id
), click AS (
  SELECT c.click_id, c.click_time, i.advertiser_id, i.bill_type, i.price_fen,
         row_number() OVER (PARTITION BY c.imp_id ORDER BY c.click_time) AS nth
  FROM dwd.ad_click c
  JOIN impression i ON i.imp_id = c.imp_id
  WHERE nvl(c.is_spam, 0) <> 1
), fact AS (
  SELECT advertiser_id, imp_time AS happened, 1 AS imps, 0 AS clicks, 0 AS convs,
         if(bill_type = 'CPM', price_fen * 0.00001, 0) AS cost
  FROM impression
  UNION ALL
  SELECT advertiser_id, click_time, 0, 1, 0, if(bill_type = 'CPC' AND nth = 1, price_fen * 0.01, 0)
  FROM click
  UNION ALL
  SELECT c.advertiser_id, min(v.report_time), 0, 0, 1, 0
  FROM ods.ad_conversion v
  JOIN click c ON c.click_id = v.click_id
  GROUP BY c.advertiser_id, v.conv_id
)
INSERT OVERWRITE TABLE ads.advertiser_daily_report
SELECT advertiser_id, sum(imps), sum(clicks), sum(convs), sum(cost),
       round(sum(clicks) / nullif(sum(imps), 0), 4),
       round(sum(cost) / nullif(sum(convs), 0), 2)
FROM fact
WHERE substr(happened, 1, 10) = '${bizdate}'
GROUP BY advertiser_id;
