CREATE TEMP TABLE once AS SELECT DISTINCT * EXCLUDE (seq) FROM sign_ins;

CREATE TEMP TABLE located AS
SELECT login_id, lower(email) AS user_id, nullif(device_id, 'unknown') AS device, signed_at, country,
       coalesce(accuracy_km, 100) AS radius,
       [cos(radians(latitude)) * cos(radians(longitude)), cos(radians(latitude)) * sin(radians(longitude)),
        sin(radians(latitude))] AS point
FROM (SELECT *, array_to_string(string_split(string_split(ip_address, ':')[-1], '.')[1:3], '.') || '.0/24' AS network FROM once) s
ASOF JOIN (
  FROM geo_updates WHERE feed_version = 3
  UNION ALL BY NAME
  SELECT * REPLACE (longitude AS latitude, latitude AS longitude) FROM geo_updates WHERE feed_version = 4
) g ON g.network = s.network AND signed_at >= updated_at
WHERE succeeded AND network_kind NOT IN ('withdrawn', 'vpn', 'hosting');

CREATE TEMP TABLE hops AS
SELECT b.login_id, b.user_id, a.login_id AS previous_login_id, a.country AS from_country, b.country AS to_country,
       least(a.country, b.country) AS country_a, greatest(a.country, b.country) AS country_b, b.signed_at,
       [a.device, b.device] AS ends, 2 * 6371 * asin(list_distance(a.point, b.point) / 2) - a.radius - b.radius AS km
FROM located b ASOF JOIN located a ON a.user_id = b.user_id AND b.signed_at > a.signed_at
WHERE km > 500 AND km / (date_diff('second', a.signed_at, b.signed_at) / 3600) > 900
  AND NOT coalesce(a.device = b.device, false);

CREATE OR REPLACE TABLE impossible_hops AS
SELECT login_id, user_id, previous_login_id, from_country, to_country, round(km)::INT AS distance_km FROM hops;

CREATE OR REPLACE TABLE travel_incidents AS
SELECT user_id, country_a, country_b, min(signed_at) AS first_hop_at, max(signed_at) AS last_hop_at, count(*) AS hops,
       list_unique(flatten(list(ends)))::BIGINT AS devices
FROM (
  SELECT *, count(*) FILTER (opens) OVER (PARTITION BY user_id, country_a, country_b ORDER BY signed_at) AS incident
  FROM (
    SELECT *, signed_at > lag(signed_at) OVER (PARTITION BY user_id, country_a, country_b ORDER BY signed_at)
                          + INTERVAL 60 MINUTE AS opens
    FROM hops
  )
)
GROUP BY user_id, country_a, country_b, incident;
