CREATE OR REPLACE TABLE promise_bill AS
WITH picked AS (
  SELECT w.*, least(signed, m_next()::TIMESTAMP) AS ended,
         least(collected, created + INTERVAL 2 HOUR) AS pickup,
         pickup::DATE + (pickup::TIME > IF(franchise, TIME '17:00', TIME '18:00'))::INT AS d
  FROM w_bill w JOIN site ON site_id = from_site
  LEFT JOIN (SELECT wb_id, min(scan_at) AS collected FROM scan WHERE op = '揽收' GROUP BY 1) USING (wb_id) WHERE in_month(created)),
planned AS (
  SELECT *, CASE product
    WHEN '特快' THEN d + (zone_no + 1) // 2 + INTERVAL 12 HOUR
    WHEN '冷链' THEN date_trunc('hour', pickup) + to_hours(24 + 6 * zone_no)
    WHEN '经济' THEN add_workdays(d, zone_no + 1) + INTERVAL 1 DAY
    ELSE (SELECT min(cal_day) FROM w_calendar WHERE cal_day >= d + greatest(zone_no - 1, 1)
            AND cal_day NOT IN (SELECT on_day FROM holiday WHERE kind = '休')) + INTERVAL 20 HOUR END AS plan
  FROM picked),
extended AS (
  SELECT *, plan + to_hours(12 * least(4, (SELECT count(DISTINCT scan_at::DATE) FROM scan s
                                           WHERE s.wb_id = p.wb_id AND op = '问题' AND scan_at <= plan))) AS promised
  FROM planned p),
judged AS (
  SELECT *, mins(promised, ended) AS late_min,
         CASE WHEN wb_id IN (SELECT wb_id FROM scan WHERE op = '退回') THEN '退件' WHEN late_min > 1440 THEN '严重超时'
              WHEN late_min > 0 THEN '超时' WHEN ended = m_next() THEN '在途' ELSE '准时' END AS verdict
  FROM extended),
marks AS (
  SELECT wb_id, created AS since, NULL AS scan_id, from_site AS holder, ended FROM judged WHERE verdict LIKE '%超时'
  UNION ALL SELECT wb_id, scan_at, scan_id, IF(op = '发出', NULL, site_id), ended FROM scan JOIN judged USING (wb_id)
  WHERE verdict LIKE '%超时' AND scan_at <= ended),
stays AS (
  SELECT *, lead(since) OVER w IS NULL AS is_last, secs(since, coalesce(lead(since) OVER w, ended)) AS s, row_number() OVER w AS n
  FROM marks WINDOW w AS (PARTITION BY wb_id ORDER BY scan_id IS NOT NULL, since, scan_id)),
longest AS (
  FROM stays WHERE holder IS NOT NULL OR is_last QUALIFY row_number() OVER (PARTITION BY wb_id ORDER BY s DESC, is_last, n DESC) = 1)
SELECT wb_id, promised, late_min, verdict, holder AS blamed, (to_days((s // 86400)::INT) + to_seconds(s % 86400))::TEXT AS dwell
FROM judged LEFT JOIN longest USING (wb_id);

CREATE OR REPLACE TABLE promise_site AS
SELECT site_id, count(*) AS blamed, round_even(median(late_min), 0)::INT AS median_late,
       fen(sum(IF(verdict = '严重超时', least(freight, 50), 2 + late_min // 360 * 1.5)) * IF(franchise, 1, 0.5)) AS fine,
       dense_rank() OVER (PARTITION BY kind ORDER BY count(*) DESC) AS place
FROM promise_bill p JOIN waybill USING (wb_id) JOIN site ON site_id = p.blamed GROUP BY site_id, kind, franchise;
