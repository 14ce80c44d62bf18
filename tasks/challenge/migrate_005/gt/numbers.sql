CREATE TEMP MACRO valid(_no) AS
  regexp_full_match(_no, 'SD\d{9}') AND _no[11] = '50987654321'[list_sum([(ascii(_no[k + 2]) - 48) * [8, 6, 4, 2, 3, 5, 9, 7][k] FOR k IN range(1, 9)])::INT % 11 + 1];

CREATE TEMP TABLE spent AS
WITH cleaned AS (SELECT *, upper(wb_no[:2]) || translate(wb_no[3:], 'OIlB -', '0118') AS s FROM w_bill WHERE created < m_next()),
swapped AS (SELECT *, [s[:i - 1] || s[i + 1] || s[i] || s[i + 2:] FOR i IN range(6, length(s))] AS tries FROM cleaned),
mended AS (SELECT *, [t FOR t IN tries IF valid(t)] AS good FROM swapped)
SELECT wb_id, from_site, from_hub, created, wb_no, CASE WHEN valid(s) THEN s WHEN len(good) = 1 THEN good[1] END AS fixed, fixed[3:5] AS block, fixed[6:10]::INT AS serial_no
FROM mended;

CREATE OR REPLACE TABLE no_block AS
WITH owners AS (SELECT block, from_site AS owner FROM spent GROUP BY 1, 2 QUALIFY row_number() OVER (PARTITION BY block ORDER BY count(*) DESC, from_site) = 1),
serials AS (
  SELECT *, lag(serial_no) OVER (PARTITION BY block ORDER BY serial_no) + 1 AS since, serial_no - since BETWEEN 1 AND 49 AS skipped FROM (SELECT DISTINCT block, serial_no FROM spent)),
blocks AS (
  SELECT block, count(*) AS used, min(serial_no) AS first_serial, max(serial_no) AS last_serial, sum(IF(skipped, serial_no - since, 0)) AS missing,
         list(concat(since, '~' || nullif(serial_no - 1, since)) ORDER BY serial_no) FILTER (skipped) AS holes
  FROM serials GROUP BY 1)
SELECT * EXCLUDE (holes), concat(array_to_string(holes[:4], ','), IF(len(holes) > 4, '等' || len(holes) || '处', '')) AS gaps, greatest(missing - used // 20, 0)::INT * 0.35 AS charge,
       (SELECT count(*) FROM spent a WHERE a.block = blocks.block
          AND EXISTS (FROM spent e WHERE e.block = a.block AND e.created::DATE < a.created::DATE AND e.serial_no > a.serial_no)) AS out_of_order
FROM blocks JOIN owners USING (block);

CREATE OR REPLACE TABLE no_problem AS
SELECT wb_id, problem,
       CASE problem WHEN '串号' THEN site_name
         WHEN '重号' THEN strftime(first_used, '首用于%b %-d') || coalesce(IF(day(first_used) // 10 = 1, NULL, ['st', 'nd', 'rd'][day(first_used) % 10]), 'th') ELSE fixed END AS suggestion
FROM (SELECT *, min(created) OVER (PARTITION BY fixed) AS first_used,
             CASE WHEN wb_no IS DISTINCT FROM fixed THEN IF(length(wb_no) = 11, '错号', '位数不对') WHEN created > first_used THEN '重号' WHEN from_hub <> hub_id THEN '串号' END AS problem
      FROM spent LEFT JOIN no_block USING (block) LEFT JOIN (FROM site JOIN w_hub USING (site_id)) ON site_id = owner)
WHERE in_month(created) AND problem IS NOT NULL;
