WITH link AS (
  SELECT device_id, max(named_struct('confidence', confidence, 'person_id', person_id)).person_id AS person_id
  FROM dim.device_graph
  WHERE confidence >= 0.8
  GROUP BY device_id
), viewable AS (
  SELECT i.brand, b.frequency_cap, i.placement, nvl(i.device_type, 'unknown') AS device_type,
         nvl(concat('p', l.person_id), concat('d', i.device_id)) AS person
  FROM dwd.display_impression i
  JOIN dim.brand b ON b.brand = i.brand
  LEFT JOIN link l ON l.device_id = i.device_id
  WHERE i.visible_pct >= 50 AND i.visible_ms >= if(i.creative_type = 'video', 2000, 1000)
    AND from_unixtime(unix_timestamp(i.served_at) + b.utc_offset_minutes * 60, 'yyyy-MM-dd')
        BETWEEN '${flight_start}' AND '${flight_end}'
), per_person AS (
  SELECT brand, placement, device_type, count(*) AS frequency, max(frequency_cap) AS cap
  FROM viewable
  GROUP BY brand, person, placement, device_type
  GROUPING SETS ((brand, person, placement, device_type), (brand, person, placement), (brand, person, device_type),
                 (brand, person))
)
INSERT OVERWRITE TABLE ads.reach_frequency
SELECT brand, nvl(placement, 'ALL'), nvl(device_type, 'ALL'), sum(frequency), count(*), round(avg(frequency), 2),
       sum(if(frequency >= 3, 1, 0)), sum(if(frequency > cap, frequency - cap, 0))
FROM per_person
GROUP BY brand, placement, device_type;
