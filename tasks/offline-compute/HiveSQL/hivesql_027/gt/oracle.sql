WITH seen AS (
  SELECT brand, frequency_cap, placement, coalesce(device_type, 'unknown') AS device_type,
         coalesce((SELECT arg_max(person_id, confidence) FROM dim.device_graph g
                   WHERE g.device_id = i.device_id AND confidence >= 0.8), -device_id) AS person
  FROM dwd.display_impression i JOIN dim.brand USING (brand)
  WHERE visible_pct >= 50 AND (visible_ms >= 2000 OR visible_ms >= 1000 AND creative_type <> 'video')
    AND (served_at + to_minutes(utc_offset_minutes))::DATE BETWEEN DATE '${flight_start}' AND DATE '${flight_end}'
), numbered AS (
  SELECT brand, frequency_cap, p, d, row_number() OVER (PARTITION BY brand, p, d, person) AS nth
  FROM seen, unnest([placement, 'ALL']) a(p), unnest([device_type, 'ALL']) b(d)
)
SELECT brand, p AS placement, d AS device_type, count(*) AS impressions, count(*) FILTER (nth = 1) AS reach,
       round(impressions / reach, 2) AS avg_frequency, count(*) FILTER (nth = 3) AS reach_3plus,
       count(*) FILTER (nth > frequency_cap) AS excess_impressions
FROM numbered GROUP BY 1, 2, 3
