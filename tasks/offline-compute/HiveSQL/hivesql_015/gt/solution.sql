WITH spaced AS (
  SELECT player_id, installed_at,
         datediff(lead(installed_at) OVER (PARTITION BY player_id ORDER BY installed_at), installed_at) AS days_to_next
  FROM dwd.game_install
), timeline AS (
  -- Whether an install acquires depends on which earlier ones did. A player's installs are written in a line, with a
  -- dot for each midnight. The pattern keeps an install, and drops all that follows it up to the seventh dot.
  SELECT player_id,
         regexp_replace(concat_ws('', sort_array(collect_list(concat(installed_at, repeat('.', nvl(days_to_next, 7)))))),
                        '([^.]{19})([^.]*[.]){7}', '$1') AS acquired
  FROM spaced
  GROUP BY player_id
), acquisition AS (
  SELECT i.player_id, i.campaign, i.installed_at, substr(i.installed_at, 1, 10) AS cohort_date,
         lead(i.installed_at, 1, '9999') OVER (PARTITION BY i.player_id ORDER BY i.installed_at) AS replaced_at
  FROM dwd.game_install i
  JOIN timeline t ON t.player_id = i.player_id
  WHERE instr(t.acquired, i.installed_at) > 0
), purchase AS (
  SELECT a.campaign, a.cohort_date, p.purchased_at, p.refunded_at,
         p.price_cents - p.price_cents * s.fee_bps DIV 10000 AS kept
  FROM (
    -- A reinstall reports earlier payments again, under new ids, and a refund may mark only the copy.
    SELECT player_id, store, environment, price_cents, purchased_at,
           min(refunded_at) OVER payment AS refunded_at, min(purchased_at) OVER payment AS paid_at
    FROM dwd.game_purchase
    WINDOW payment AS (PARTITION BY store, environment, store_ref)
  ) p
  JOIN dim.app_store s ON s.store = p.store
  JOIN acquisition a ON a.player_id = p.player_id AND p.purchased_at >= a.installed_at AND p.purchased_at < a.replaced_at
  WHERE p.environment <> 'sandbox' AND p.purchased_at = p.paid_at
), entry AS (
  SELECT campaign, cohort_date, 0 AS booked_age, 1 AS players, 0 AS spend, 0 AS revenue FROM acquisition
  UNION ALL
  -- WW, where it is given, is the total of all countries.
  SELECT campaign, spend_date, 0, 0, nvl(max(if(country = 'WW', cents, NULL)), sum(cents)), 0
  FROM (
    SELECT campaign, spend_date, country,
           max(named_struct('reported_at', reported_at, 'cents', spend_cents)).cents AS cents
    FROM ods.network_spend_report
    WHERE substr(reported_at, 1, 10) <= '${bizdate}'
    GROUP BY campaign, spend_date, country
  ) r
  GROUP BY campaign, spend_date
  UNION ALL
  SELECT campaign, cohort_date, datediff(booked_at, cohort_date), 0, 0, cents
  FROM purchase
  LATERAL VIEW stack(2, purchased_at, kept, refunded_at, -kept) b AS booked_at, cents
  WHERE booked_at IS NOT NULL
)
INSERT OVERWRITE TABLE dws.cohort_return_curve
SELECT campaign, cohort_date, age, sum(players), sum(spend), sum(revenue), round(sum(revenue) / nullif(sum(spend), 0), 4)
FROM entry
LATERAL VIEW explode(array(0, 1, 2, 3, 4, 5, 6, 7, 8, 9)) ages AS age
WHERE campaign IS NOT NULL AND datediff('${bizdate}', cohort_date) BETWEEN age AND 9 AND booked_age <= age
GROUP BY campaign, cohort_date, age
HAVING sum(players) > 0 OR sum(spend) > 0;

WITH cohort AS (
  SELECT campaign,
         max(if(age = 3, revenue_cents, NULL)) AS d3_revenue,
         max(if(age = 3, spend_cents, NULL)) AS d3_spend,
         max(spend_cents) > 0
           AND max(named_struct('age', age, 'cents', revenue_cents)).cents >= max(spend_cents) AS paid_back,
         max(if(revenue_cents < spend_cents, age + 1, 0)) AS payback_age
  FROM dws.cohort_return_curve
  GROUP BY campaign, cohort_date
)
INSERT OVERWRITE TABLE ads.campaign_payback
SELECT campaign, round(sum(d3_revenue) / nullif(sum(d3_spend), 0), 4), sum(if(paid_back, 1, 0)),
       max(if(paid_back, payback_age, NULL))
FROM cohort
GROUP BY campaign;
