WITH valid AS (FROM dwd.ad_click WHERE is_spam IS DISTINCT FROM 1),
per_impression AS (
  SELECT advertiser_id, bill_type, price_fen, (imp_time::DATE = DATE '${bizdate}')::INT AS shown,
         (SELECT count(*) FROM valid c WHERE c.imp_id = i.imp_id AND click_time::DATE = DATE '${bizdate}') AS clicks,
         (SELECT min(click_time)::DATE FROM valid c WHERE c.imp_id = i.imp_id) AS charged_on,
         (SELECT count(*)
          FROM (SELECT click_id FROM ods.ad_conversion GROUP BY conv_id, click_id
                HAVING min(report_time)::DATE = DATE '${bizdate}') JOIN valid c USING (click_id)
          WHERE c.imp_id = i.imp_id) AS conversions
  FROM dwd.ad_impression i JOIN dim.ad_plan USING (plan_id)
)
SELECT advertiser_id, sum(shown)::BIGINT AS imp_cnt, sum(clicks)::BIGINT AS click_cnt, sum(conversions)::BIGINT AS conv_cnt,
       sum(CASE WHEN bill_type = 'CPM' THEN shown * price_fen * 0.00001
                WHEN charged_on = DATE '${bizdate}' THEN price_fen * 0.01 ELSE 0 END) AS cost_yuan,
       round(click_cnt / nullif(imp_cnt, 0), 4) AS ctr, round(cost_yuan / nullif(conv_cnt, 0), 2) AS cpa_yuan
FROM per_impression GROUP BY 1 HAVING imp_cnt + click_cnt + conv_cnt > 0
