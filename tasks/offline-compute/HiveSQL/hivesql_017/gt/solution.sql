WITH exposed AS (
  SELECT e.user_id, e.platform, e.exposed_at, x.control_variant,
         str_to_map(e.assignments, ';', ':')['${experiment}'] AS variant
  FROM ods.page_exposure e
  JOIN dim.experiment x ON x.experiment = '${experiment}'
  WHERE substr(e.exposed_at, 1, 10) BETWEEN x.first_day AND x.last_day
), enrolled AS (
  SELECT user_id, min(named_struct('exposed_at', exposed_at, 'platform', platform)).platform AS platform,
         min(variant) AS variant, min(variant) = min(control_variant) AS is_control,
         unix_timestamp(min(exposed_at)) AS since
  FROM exposed
  WHERE variant IS NOT NULL
  GROUP BY user_id
  HAVING min(exposed.variant) = max(exposed.variant)
), cell AS (
  SELECT u.platform, u.variant, u.is_control, count(DISTINCT u.user_id) AS user_cnt,
         count(DISTINCT o.user_id) AS buyer_cnt,
         cast(nvl(sum(o.amount), 0) AS DOUBLE) / count(DISTINCT u.user_id) AS revenue
  FROM enrolled u
  LEFT JOIN dwd.store_order o
    ON o.user_id = u.user_id AND o.status = 'paid'
   AND unix_timestamp(o.ordered_at) >= u.since AND unix_timestamp(o.ordered_at) < u.since + 72 * 3600
  GROUP BY u.platform, u.variant, u.is_control
)
INSERT OVERWRITE TABLE ads.experiment_readout
SELECT platform, variant, user_cnt, round(buyer_cnt / user_cnt, 4), round(revenue, 2),
       if(is_control, NULL, round(revenue / max(if(is_control, revenue, NULL)) OVER (PARTITION BY platform) - 1, 4))
FROM cell;
