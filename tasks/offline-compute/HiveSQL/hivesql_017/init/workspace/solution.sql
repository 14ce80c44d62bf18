WITH exposed AS (
  SELECT e.user_id, e.platform, regexp_extract(e.assignments, '${experiment}:([a-z0-9_]+)', 1) AS variant
  FROM ods.page_exposure e
  JOIN dim.experiment x ON x.experiment = '${experiment}'
  WHERE e.assignments LIKE '%${experiment}:%' AND e.exposed_at BETWEEN x.first_day AND x.last_day
), cell AS (
  SELECT e.platform, e.variant, count(DISTINCT e.user_id) AS user_cnt,
         count(DISTINCT o.user_id) / count(DISTINCT e.user_id) AS conversion,
         sum(o.amount) / count(DISTINCT o.user_id) AS revenue
  FROM exposed e
  LEFT JOIN dwd.store_order o ON o.user_id = e.user_id AND o.status = 'paid'
  GROUP BY e.platform, e.variant
)
INSERT OVERWRITE TABLE ads.experiment_readout
SELECT platform, variant, user_cnt, round(conversion, 4), round(revenue, 2),
       if(variant = 'control', NULL,
          round(revenue / max(if(variant = 'control', revenue, NULL)) OVER (PARTITION BY platform) - 1, 4))
FROM cell;
