-- A keyed table keeps every version. A deduplicating view would lose one that arrives after its successor.
CREATE TEMPORARY TABLE network_contracts (
  network STRING, contract_state STRING, price_per_install DECIMAL(6, 2), valid_from TIMESTAMP(3),
  PRIMARY KEY (network) NOT ENFORCED,
  WATERMARK FOR valid_from AS valid_from - INTERVAL '2' MINUTE
) WITH ('connector' = 'upsert-kafka', 'topic' = 'network_contracts');

CREATE TEMPORARY VIEW contracts AS SELECT network, contract_state, price_per_install, valid_from FROM network_contracts;

-- Some touches carry the MD5 of the upper-case id, the all-zero one included, so devices are compared in that form.
CREATE TEMPORARY VIEW touches AS
SELECT t.touch_id, t.network, t.touch_type, t.ip_address, t.phone_model, t.touched_at,
       NULLIF(CASE WHEN CHAR_LENGTH(t.ad_id) = 32 THEN t.ad_id ELSE MD5(UPPER(t.ad_id)) END, MD5('00000000-0000-0000')) AS device,
       c.price_per_install AS price
FROM ad_touches t
JOIN contracts FOR SYSTEM_TIME AS OF t.touched_at AS c ON c.network = t.network
WHERE c.contract_state = 'live';

-- The Galaxy Store reports the download in UTC+9.
CREATE TEMPORARY VIEW installs AS
SELECT install_id, device, ip_address, phone_model, first_open, opened,
       CASE app_store WHEN 'galaxy_store' THEN download_began - INTERVAL '9' HOUR ELSE download_began END AS download_began,
       (device IS NOT NULL AND opened <= opened_before + INTERVAL '6' HOUR) IS TRUE AS is_reinstall
FROM (
  SELECT *, LAG(opened) OVER (PARTITION BY device ORDER BY first_open) AS opened_before
  FROM (
    SELECT *, MD5(NULLIF(UPPER(ad_id), '00000000-0000-0000')) AS device, CAST(first_open AS TIMESTAMP(3)) AS opened
    FROM app_installs
  )
);

CREATE TEMPORARY VIEW eligible AS
SELECT *
FROM (
  SELECT i.install_id, i.opened, i.download_began, i.is_reinstall, t.touch_id, t.network, t.price,
         CAST(t.touched_at AS TIMESTAMP(3)) AS touched, CASE t.touch_type WHEN 'click' THEN 1 ELSE 3 END AS tier
  FROM installs i
  JOIN touches t ON t.device = i.device AND t.touched_at BETWEEN i.first_open - INTERVAL '4' HOUR AND i.first_open
  UNION ALL
  SELECT i.install_id, i.opened, i.download_began, i.is_reinstall, t.touch_id, t.network, t.price,
         CAST(t.touched_at AS TIMESTAMP(3)), 2
  FROM installs i
  JOIN touches t
    ON t.ip_address = i.ip_address AND t.phone_model = i.phone_model
   AND t.touched_at BETWEEN i.first_open - INTERVAL '30' MINUTE AND i.first_open
  WHERE t.touch_type = 'click' AND (t.device IS NULL OR i.device IS NULL)
)
WHERE NOT is_reinstall AND touched < download_began AND (tier < 3 OR touched >= opened - INTERVAL '1' HOUR);

CREATE TEMPORARY VIEW winners AS
SELECT install_id, opened, touch_id, network, price, tier
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY install_id ORDER BY tier, touched DESC, touch_id) AS rn FROM eligible)
WHERE rn = 1;

CREATE TEMPORARY VIEW assists AS
SELECT DISTINCT e.install_id, e.network
FROM eligible e JOIN winners w ON w.install_id = e.install_id AND w.network <> e.network;

INSERT INTO install_attribution
SELECT i.install_id,
       CASE WHEN i.is_reinstall THEN 'reinstall' WHEN w.tier = 1 THEN 'device_click' WHEN w.tier = 2 THEN 'fingerprint'
            WHEN w.tier = 3 THEN 'device_view' ELSE 'organic' END,
       w.touch_id, w.network, COALESCE(a.networks, 0),
       CASE WHEN w.opened = f.first_opened THEN w.price * CASE w.tier WHEN 3 THEN 0.5 ELSE 1.0 END ELSE 0 END
FROM (SELECT install_id, is_reinstall FROM installs) i
LEFT JOIN winners w ON w.install_id = i.install_id
LEFT JOIN (SELECT network, touch_id, MIN(opened) AS first_opened FROM winners GROUP BY network, touch_id) f
  ON f.network = w.network AND f.touch_id = w.touch_id
LEFT JOIN (SELECT install_id, COUNT(*) AS networks FROM assists GROUP BY install_id) a ON a.install_id = i.install_id;

INSERT INTO network_payouts
SELECT network, SUM(credited), SUM(assisted), SUM(payout)
FROM (
  SELECT network, 0 AS credited, 0 AS assisted, 0 AS payout FROM network_contracts
  UNION ALL SELECT network, 1, 0, payout FROM install_attribution WHERE network IS NOT NULL
  UNION ALL SELECT network, 0, 1, 0 FROM assists
)
GROUP BY network;
