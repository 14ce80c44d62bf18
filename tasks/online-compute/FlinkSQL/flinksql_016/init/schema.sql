CREATE TABLE app_installs (
  seq            BIGINT COMMENT 'Arrival order',
  install_id     INT,
  ad_id          STRING COMMENT 'The advertising id',
  ip_address     STRING,
  phone_model    STRING,
  app_store      STRING,
  download_began TIMESTAMP(3) COMMENT 'From the app store',
  first_open     TIMESTAMP(3) COMMENT 'No two are equal',
  WATERMARK FOR first_open AS first_open - INTERVAL '2' MINUTE
);

CREATE TABLE ad_touches (
  seq         BIGINT COMMENT 'Arrival order',
  touch_id    INT COMMENT 'Given by the network',
  network     STRING,
  touch_type  STRING COMMENT 'click or view',
  ad_id       STRING,
  ip_address  STRING,
  phone_model STRING,
  touched_at  TIMESTAMP(3),
  WATERMARK FOR touched_at AS touched_at - INTERVAL '2' MINUTE
) COMMENT 'Clicks and views, as the networks report them';

CREATE TABLE network_contracts (
  seq               BIGINT COMMENT 'Arrival order',
  network           STRING,
  contract_state    STRING,
  price_per_install DECIMAL(6, 2),
  valid_from        TIMESTAMP(3),
  WATERMARK FOR valid_from AS valid_from - INTERVAL '2' MINUTE
) COMMENT 'Terms hold from valid_from until the next terms of the network';

CREATE TABLE creatives (
  creative_id INT,
  ad_format   STRING
);

CREATE TABLE install_attribution (
  install_id INT,
  `method`   STRING,
  touch_id   INT,
  network    STRING,
  assists    BIGINT,
  payout     DECIMAL(8, 3),
  PRIMARY KEY (install_id) NOT ENFORCED
);

CREATE TABLE network_payouts (
  network           STRING,
  credited_installs BIGINT,
  assisted_installs BIGINT,
  total_payout      DECIMAL(12, 3),
  PRIMARY KEY (network) NOT ENFORCED
);
