CREATE TABLE sign_ins (
  seq        BIGINT COMMENT 'Arrival order',
  login_id   INT COMMENT 'Identifies the sign-in',
  email      STRING,
  ip_address STRING,
  device_id  STRING COMMENT 'Null or "unknown" when the device could not be identified',
  succeeded  BOOLEAN,
  signed_at  TIMESTAMP(3),
  WATERMARK FOR signed_at AS signed_at - INTERVAL '5' MINUTE
);

CREATE TABLE geo_updates (
  seq          BIGINT COMMENT 'Arrival order',
  feed_version INT,
  network      STRING COMMENT 'Such as 10.4.7.0/24',
  network_kind STRING,
  country      STRING,
  latitude     DOUBLE COMMENT 'Degrees',
  longitude    DOUBLE COMMENT 'Degrees',
  accuracy_km  INT,
  updated_at   TIMESTAMP(3),
  WATERMARK FOR updated_at AS updated_at - INTERVAL '5' MINUTE
) COMMENT 'The feed of the geolocation vendor. A row holds for its network from updated_at until the next update';

CREATE TABLE office_sites (
  site    STRING,
  country STRING
);

CREATE TABLE impossible_hops (
  login_id          INT,
  user_id           STRING,
  previous_login_id INT,
  from_country      STRING,
  to_country        STRING,
  distance_km       INT,
  PRIMARY KEY (login_id) NOT ENFORCED
);

CREATE TABLE travel_incidents (
  user_id      STRING,
  country_a    STRING,
  country_b    STRING,
  first_hop_at TIMESTAMP(3),
  last_hop_at  TIMESTAMP(3),
  hops         BIGINT,
  devices      BIGINT,
  PRIMARY KEY (user_id, country_a, country_b, first_hop_at) NOT ENFORCED
);
