CREATE TEMP TABLE i AS
SELECT * REPLACE (download_began - to_hours(if(app_store = 'galaxy_store', 9, 0)) AS download_began),
       CASE WHEN regexp_matches(ad_id, '[^0-]') THEN lower(ad_id) END AS device
FROM app_installs;

-- A digest is turned back into the id that it was made from. One that matches no install is some other device.
CREATE TEMP TABLE touches AS
SELECT t.* REPLACE (coalesce(plain, ad_id) AS ad_id)
FROM ad_touches t
LEFT JOIN (SELECT upper(ad_id) AS plain FROM app_installs UNION SELECT '00000000-0000-0000') ON md5(plain) = ad_id;

CREATE TEMP TABLE again AS
SELECT install_id FROM i
WHERE EXISTS (FROM i AS p WHERE p.device = i.device AND date_diff('second', p.first_open, i.first_open) BETWEEN 1 AND 21600);

CREATE TEMP TABLE eligible AS
SELECT install_id, first_open, touch_id, network, touched_at, price_per_install, CASE
         WHEN touch_type = 'click' AND t.device = i.device AND touched_at >= first_open - INTERVAL 4 HOUR THEN 1
         WHEN touch_type = 'click' AND (t.device IS NULL OR i.device IS NULL) AND t.ip_address = i.ip_address
              AND t.phone_model = i.phone_model AND touched_at >= first_open - INTERVAL 30 MINUTE THEN 2
         WHEN touch_type = 'view' AND t.device = i.device AND touched_at >= first_open - INTERVAL 1 HOUR THEN 3
       END AS tier
FROM i, (
  SELECT a.*, price_per_install, CASE WHEN regexp_matches(ad_id, '[^0-]') THEN lower(ad_id) END AS device
  FROM touches a ASOF JOIN network_contracts c ON c.network = a.network AND touched_at >= valid_from
  WHERE contract_state = 'live'
) t
WHERE touched_at < download_began AND tier IS NOT NULL AND install_id NOT IN (FROM again);

CREATE TEMP TABLE winners AS
SELECT DISTINCT ON (install_id) * FROM eligible ORDER BY install_id, tier, touched_at DESC, touch_id;

CREATE TEMP TABLE helped AS
SELECT DISTINCT install_id, e.network FROM eligible e JOIN winners w USING (install_id) WHERE e.network <> w.network;

CREATE OR REPLACE TABLE install_attribution AS
SELECT i.install_id,
       CASE WHEN i.install_id IN (FROM again) THEN 'reinstall'
            ELSE coalesce(['device_click', 'fingerprint', 'device_view'][tier], 'organic') END AS method,
       touch_id, network, (SELECT count(*) FROM helped h WHERE h.install_id = i.install_id) AS assists,
       CASE WHEN w.first_open = (SELECT min(first_open) FROM winners o WHERE o.touch_id = w.touch_id AND o.network = w.network)
            THEN price_per_install * CASE tier WHEN 3 THEN 0.5 ELSE 1.0 END ELSE 0 END AS payout
FROM i LEFT JOIN winners w ON w.install_id = i.install_id;

CREATE OR REPLACE TABLE network_payouts AS
SELECT network, count(install_id) AS credited_installs,
       (SELECT count(*) FROM helped h WHERE h.network = n.network) AS assisted_installs,
       coalesce(sum(payout), 0) AS total_payout
FROM (SELECT DISTINCT network FROM network_contracts) n LEFT JOIN install_attribution USING (network)
GROUP BY n.network;
