CREATE TEMPORARY VIEW geo AS
SELECT network, country, latitude, longitude, accuracy_km, updated_at
FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY network ORDER BY updated_at DESC) AS rn
  FROM geo_updates WHERE network_kind <> 'withdrawn'
)
WHERE rn = 1;

CREATE TEMPORARY VIEW located AS
SELECT s.*, g.country, g.latitude AS lat, g.longitude AS lon, COALESCE(g.accuracy_km, 0) AS radius
FROM (
  SELECT login_id, email AS user_id, device_id, signed_at, CAST(signed_at AS TIMESTAMP(3)) AS ts,
         REGEXP_REPLACE(ip_address, '[0-9]+$', '0/24') AS network
  FROM sign_ins WHERE succeeded
) s
JOIN geo FOR SYSTEM_TIME AS OF s.signed_at AS g ON g.network = s.network;

CREATE TEMPORARY VIEW hops AS
SELECT *
FROM (
  SELECT *, 111.2 * SQRT(POWER(lat - lat0, 2) + POWER(lon - lon0, 2)) - radius - radius0 AS km
  FROM (
    SELECT *, LAG(login_id) OVER w AS login_id0, LAG(device_id) OVER w AS device_id0, LAG(ts) OVER w AS ts0,
           LAG(country) OVER w AS country0, LAG(lat) OVER w AS lat0, LAG(lon) OVER w AS lon0, LAG(radius) OVER w AS radius0
    FROM located
    WINDOW w AS (PARTITION BY user_id ORDER BY signed_at)
  )
)
WHERE km > 500 AND km > 900 * TIMESTAMPDIFF(HOUR, ts0, ts) AND device_id <> device_id0;

EXECUTE STATEMENT SET
BEGIN
  INSERT INTO impossible_hops
  SELECT login_id, user_id, login_id0, country0, country, CAST(ROUND(km, 0) AS INT) FROM hops;

  INSERT INTO travel_incidents
  SELECT user_id, country0, country, MIN(ts), MAX(ts), COUNT(*), COUNT(DISTINCT device_id)
  FROM TABLE(TUMBLE(TABLE hops, DESCRIPTOR(signed_at), INTERVAL '60' MINUTE))
  GROUP BY window_start, window_end, user_id, country0, country;
END;
