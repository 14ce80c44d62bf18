CREATE OR REPLACE TABLE route_plan AS
WITH RECURSIVE starts AS (SELECT site_id AS origin, unnest(['1200', '2130']) AS cutoff, unnest([720, 1290]) AS ready FROM site WHERE kind = '分拨'),
timetable AS (
  SELECT lane.*, rtrim(site_name, '分拨') AS town, coalesce(departs, '') = '' AS on_call,
         [hour(t::TIME) * 60 + minute(t::TIME) FOR t IN regexp_extract_all(regexp_replace(departs, '[0-9:]+停', '', 'g'), '[0-9:]+')] AS times
  FROM lane JOIN site ON site_id = from_site),
-- 每一轮带上全部已知的最早到达。
reach AS (
  SELECT origin, cutoff, 0 AS turn, origin AS target, ready::BIGINT AS arrive, 0 AS km, 0::BIGINT AS waited, []::INT[] AS lanes, []::TEXT[] AS towns FROM starts
  UNION ALL
  (WITH known AS (FROM reach WHERE turn < 3),
   tried AS (
     SELECT k.*, t.* EXCLUDE (km), t.km AS length, arrive + IF(turn > 0, 90, 0) AS ready,
            IF(on_call, (ready // 60 + 1) * 60, ready + list_min([((m - ready) % 1440 + 1440) % 1440 FOR m IN times])) AS leaves
     FROM known k JOIN timetable t ON from_site = target WHERE len(lanes) = turn)
   SELECT origin, cutoff, turn + 1, target, arrive, km, waited, lanes, towns
   FROM (FROM known UNION ALL
         SELECT origin, cutoff, turn, to_site, leaves + drive_min, km + length, waited + leaves - arrive, lanes || [lane_id], towns || [town]
         FROM tried WHERE leaves IS NOT NULL)
   QUALIFY row_number() OVER (PARTITION BY origin, cutoff, target ORDER BY arrive, len(lanes), km, lanes[-1]) = 1))
SELECT origin, cutoff, target, printf('D%d %02d:%02d', arrive // 1440, arrive % 1440 // 60, arrive % 60) AS arrive, len(lanes) AS legs, km,
       waited AS wait_min, nullif(array_to_string(towns[2:], '→'), '') AS via, lanes
FROM starts CROSS JOIN (SELECT site_id AS target FROM site WHERE kind = '分拨') LEFT JOIN (FROM reach WHERE turn = 3) USING (origin, cutoff, target)
WHERE origin <> target;

CREATE OR REPLACE TABLE route_load AS
WITH flow AS (
  SELECT from_hub AS origin, to_hub AS target, IF(created::TIME <= TIME '10:00' AND product <> '经济', '1200', '2130') AS cutoff, count(*) AS n, sum(weight) AS load
  FROM w_bill WHERE in_month(created) GROUP BY 1, 2, 3),
loads AS (
  SELECT lane_id, count(origin) AS routes, sum(n) AS bills, round(sum(load))::INT AS kg, div0(100 * sum(n) FILTER (legs > 1), sum(n)) AS transit_pct
  FROM lane LEFT JOIN (SELECT origin, cutoff, target, legs, unnest(lanes) AS lane_id FROM route_plan) USING (lane_id)
  LEFT JOIN flow USING (origin, cutoff, target) GROUP BY 1)
SELECT *, CASE WHEN routes = 0 THEN '停开' WHEN kg > 2 * avg(kg) OVER () THEN '加班车' WHEN transit_pct >= 70 THEN '考虑直发' END AS advice FROM loads;
