-- A keyed table keeps every version. A deduplicating view would lose one that arrives after its successor.
CREATE TEMPORARY TABLE geo_updates (
  network STRING, feed_version INT, network_kind STRING, country STRING, latitude DOUBLE, longitude DOUBLE,
  accuracy_km INT, updated_at TIMESTAMP(3),
  PRIMARY KEY (network) NOT ENFORCED,
  WATERMARK FOR updated_at AS updated_at - INTERVAL '5' MINUTE
) WITH ('connector' = 'upsert-kafka', 'topic' = 'geo_updates');

CREATE TEMPORARY VIEW geo AS
SELECT network, feed_version, network_kind, country, latitude, longitude, accuracy_km, updated_at FROM geo_updates;

CREATE TEMPORARY VIEW first_deliveries AS
SELECT login_id, email, ip_address, device_id, succeeded, signed_at
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY login_id ORDER BY PROCTIME()) AS delivery FROM sign_ins)
WHERE delivery = 1;

-- Version 4 of the feed has its coordinates the wrong way round, and some addresses are in IPv4-mapped form.
CREATE TEMPORARY VIEW located AS
SELECT s.*, g.country, COALESCE(g.accuracy_km, 100) AS radius,
       RADIANS(IF(g.feed_version = 4, g.longitude, g.latitude)) AS lat, RADIANS(IF(g.feed_version = 4, g.latitude, g.longitude)) AS lon
FROM (
  SELECT login_id, LOWER(email) AS user_id, NULLIF(device_id, 'unknown') AS device, signed_at,
         CAST(signed_at AS TIMESTAMP(3)) AS ts, REGEXP_REPLACE(REPLACE(ip_address, '::ffff:', ''), '[0-9]+$', '0/24') AS network
  FROM first_deliveries WHERE succeeded
) s
JOIN geo FOR SYSTEM_TIME AS OF s.signed_at AS g ON g.network = s.network
WHERE g.network_kind NOT IN ('withdrawn', 'vpn', 'hosting');

CREATE TEMPORARY VIEW hops AS
SELECT *, LEAST(country0, country) AS country_a, GREATEST(country0, country) AS country_b
FROM (
  SELECT *, 2 * 6371 * ASIN(SQRT(POWER(SIN((lat - lat0) / 2), 2) + COS(lat) * COS(lat0) * POWER(SIN((lon - lon0) / 2), 2)))
            - radius - radius0 AS km
  FROM (
    SELECT *, LAG(login_id) OVER w AS login_id0, LAG(device) OVER w AS device0, LAG(ts) OVER w AS ts0,
           LAG(country) OVER w AS country0, LAG(lat) OVER w AS lat0, LAG(lon) OVER w AS lon0, LAG(radius) OVER w AS radius0
    FROM located
    WINDOW w AS (PARTITION BY user_id ORDER BY signed_at)
  )
)
WHERE km > 500 AND km * 3600 > 900 * TIMESTAMPDIFF(SECOND, ts0, ts) AND (device = device0) IS NOT TRUE;

-- One row for each end of a hop, so that one distinct count sees both devices.
CREATE TEMPORARY VIEW hop_ends AS
SELECT user_id, country_a, country_b, login_id, signed_at, ts, CASE side WHEN 0 THEN device0 ELSE device END AS end_device
FROM hops CROSS JOIN UNNEST(ARRAY[0, 1]) AS sides (side);

EXECUTE STATEMENT SET
BEGIN
  INSERT INTO impossible_hops
  SELECT login_id, user_id, login_id0, country0, country, CAST(ROUND(km, 0) AS INT) FROM hops;

  INSERT INTO travel_incidents
  SELECT user_id, country_a, country_b, MIN(ts), MAX(ts), COUNT(DISTINCT login_id), COUNT(DISTINCT end_device)
  FROM hop_ends
  GROUP BY user_id, country_a, country_b, SESSION(signed_at, INTERVAL '60' MINUTE);
END;
