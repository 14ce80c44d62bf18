CREATE TEMP TABLE rules AS FROM (VALUES
  ('新单', '揽收', '在库', NULL), ('新单', '发出', '在途', '揽收'), ('在库', '发出', '在途', NULL), ('在库', '到达', '在库', '发出'),
  ('在库', '派送', '派送中', NULL), ('在库', '签收', '已签收', '派送'), ('在库', '问题', '在库', NULL), ('在途', '到达', '在库', NULL),
  ('在途', '发出', '在途', '到达'), ('在途', '派送', '派送中', '到达'), ('派送中', '签收', '已签收', NULL), ('派送中', '问题', '滞留', NULL),
  ('派送中', '派送', '派送中', '问题'), ('滞留', '派送', '派送中', NULL), ('滞留', '签收', '已签收', '派送'), ('滞留', '退回', '已退回', NULL)
) t(state, op, next_state, missing);

-- 不是派送、也没有漏扫的一步，会让 IN 得到 NULL，把派送次数清零。
CREATE TEMP TABLE steps AS
WITH RECURSIVE scans AS (
  SELECT s.*, site_id NOT IN (to_site, from_hub, to_hub) AS astray, row_number() OVER (PARTITION BY wb_id ORDER BY scan_at, scan_id) AS n
  FROM scan s JOIN w_bill USING (wb_id) WHERE scan_at < m_next()),
run AS (
  SELECT wb_id, 0 AS n, '新单' AS state, '' AS shape, 0 AS attempts, NULL::STRUCT(op TEXT, site INT, t TIMESTAMP) AS good,
         NULL::INT AS scan_id, NULL::INT AS site_id, NULL::TEXT AS fault, NULL::TEXT AS missing
  FROM waybill WHERE in_month(created)
  UNION ALL
  SELECT wb_id, n, IF(ok, next_state, state), shape || IF(ok, coalesce('(' || missing[1] || ')', '') || op[1], IF(again, '', '!')),
         IF(ok, coalesce(attempts + (op = '派送' OR missing = '派送')::INT, 0), attempts), IF(ok, {'op': op, 'site': site_id, 't': scan_at}, good),
         scan_id, IF(ok AND coalesce(missing, '发出') = '发出', good.site, site_id),
         CASE WHEN again THEN NULL WHEN NOT ok THEN '违规' WHEN missing IS NOT NULL THEN '漏扫' WHEN op = '到达' AND astray THEN '错发' END, missing
  FROM (SELECT s.*, r.state, shape, attempts, good, next_state, u.missing,
               coalesce(s.op = good.op AND s.site_id = good.site AND scan_at < good.t + INTERVAL 10 MINUTE, false) AS again, NOT again AND next_state IS NOT NULL AS ok
        FROM run r JOIN scans s ON s.wb_id = r.wb_id AND s.n = r.n + 1 LEFT JOIN rules u ON u.state = r.state AND u.op = s.op))
FROM run;

CREATE OR REPLACE TABLE trail_fault AS
SELECT scan_id, site_id, fault, IF(fault = '违规', allowed, missing) AS expected
FROM steps LEFT JOIN (SELECT state, string_agg(op, '或' ORDER BY op) AS allowed FROM rules WHERE missing IS NULL GROUP BY 1) USING (state) WHERE fault IS NOT NULL;

CREATE OR REPLACE TABLE trail_bill AS
SELECT wb_id, state, regexp_replace(shape, '(发到){2,}', '转', 'g') AS shape, attempts,
       strftime(good.t, '%m/%d %H:%M') || '【' || site_name || '】'
         || CASE state WHEN '已签收' THEN '已签收，感谢使用' WHEN '派送中' THEN '第' || attempts || '次派送' ELSE good.op END AS last_line,
       IF(state LIKE '已%', NULL, div0(secs(coalesce(good.t, created), m_next()), 3600)) AS idle_hours
FROM steps JOIN waybill USING (wb_id) LEFT JOIN site s ON s.site_id = good.site QUALIFY n = max(n) OVER (PARTITION BY wb_id);

CREATE OR REPLACE TABLE trail_score AS
WITH scored AS (
  SELECT site_id, scans, to_json(h) AS faults, greatest(div1(100 * (scans - 2 * h['漏扫']::INT - 3 * coalesce(h['违规']::INT, 0) - 5 * coalesce(h['错发']::INT, 0)), scans), 40) AS score
  FROM (SELECT site_id, count(*) AS scans FROM scan WHERE in_month(scan_at) GROUP BY 1)
  LEFT JOIN (SELECT site_id, histogram(fault) AS h FROM trail_fault GROUP BY 1) USING (site_id))
SELECT * EXCLUDE (share), CASE WHEN scans < 60 THEN NULL WHEN share <= 0.2 THEN '优' WHEN share <= 0.8 THEN '中' ELSE '差' END AS grade
FROM (SELECT *, cume_dist() OVER (PARTITION BY scans >= 60 ORDER BY score DESC) AS share FROM scored);
