CREATE TEMP TABLE spots AS
WITH busy AS (
  SELECT to_site AS site_id, ceil(sum(weight))::INT AS kg FROM waybill WHERE in_month(created) GROUP BY to_site, created::DATE
  QUALIFY row_number() OVER (PARTITION BY to_site ORDER BY kg DESC) = 2)
SELECT s.site_id, s.kind, s.province, hub_id, coalesce(s.lng, p.lng) AS x, coalesce(s.lat, p.lat) AS y, coalesce(kg, 5) AS kg
FROM site s JOIN w_hub USING (site_id) LEFT JOIN busy USING (site_id) JOIN site p ON p.site_id = s.parent_id WHERE x IS NOT NULL AND y IS NOT NULL;

CREATE TEMP TABLE roads AS
SELECT a.site_id AS here, b.*, a.province <> b.province AS crosses, round(abs(a.x - b.x) * 96000)::INT + round(abs(a.y - b.y) * 111000)::INT AS m,
       ['北', '东北', '东', '东南', '南', '西南', '西', '西北'][round(degrees(atan2((b.x - a.x) * 96, (b.y - a.y) * 111)) / 45 + 8)::INT % 8 + 1] AS heading
FROM spots a, spots b;

CREATE OR REPLACE TABLE shuttle_stop AS
WITH RECURSIVE run AS (
  SELECT hub_id, 0 AS seq, site_id, 0 AS loop_no, 0 AS leg_m, '' AS heading, 0 AS load_kg, 0 AS reached, 23400 AS leaves, [site_id] AS done FROM spots WHERE kind = '分拨'
  UNION ALL
  (SELECT r.hub_id, seq + 1, n.site_id, loop_no + (r.site_id = r.hub_id)::INT, m, n.heading, IF(kind = '分拨', 0, load_kg + kg),
          leaves + m // IF(leaves BETWEEN 27000 AND 32400, 350, 600) * 60 AS arrives, (arrives + IF(kind = '分拨', 1500, 300 + 6 * kg)) % 86400, done || [n.site_id]
   FROM run r JOIN roads n ON here = r.site_id AND n.hub_id = r.hub_id
   WHERE IF(kind = '分拨', r.site_id <> r.hub_id, NOT list_contains(done, n.site_id) AND (load_kg = 0 OR load_kg + kg <= 90))
   QUALIFY row_number() OVER (PARTITION BY r.hub_id ORDER BY kind = '分拨', m, kg DESC, n.site_id) = 1))
SELECT hub_id, seq, site_id, loop_no, leg_m, heading, load_kg, TIME '00:00' + to_seconds(reached) AS eta FROM run WHERE seq > 0;

CREATE TEMP MACRO dms(_p) AS printf('%d°%02d′%02d″', floor(_p)::INT, floor(_p * 60 % 60)::INT, round(_p * 3600 % 60)::INT);
CREATE OR REPLACE TABLE shuttle_move AS
SELECT s.site_id, s.hub_id, best.site_id AS better_hub, own.m - best.cost AS saved_m, dms(s.y) || 'N ' || dms(s.x) || 'E' AS "position"
FROM spots s JOIN roads own ON own.here = s.site_id AND own.site_id = s.hub_id
JOIN (SELECT *, m + 10000 * crosses::INT AS cost FROM roads WHERE kind = '分拨' QUALIFY row_number() OVER (PARTITION BY here ORDER BY cost, site_id) = 1) best ON best.here = s.site_id
WHERE s.kind = '网点' AND best.cost < own.m // 5 * 4;
