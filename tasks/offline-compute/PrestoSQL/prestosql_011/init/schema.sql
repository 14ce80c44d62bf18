CREATE TABLE ods.player_event (
  session_id bigint,
  seq integer,
  event varchar,
  elapsed_ms bigint COMMENT 'monotonic clock of the player',
  received_at timestamp,
  attributes map(varchar, varchar)
);
CREATE TABLE dim.cdn_contract (cdn varchar, renews date);
CREATE TABLE ads.cdn_stalls (
  cdn varchar, stall_cnt bigint, session_cnt bigint, abandoned_cnt bigint, total_ms bigint, median_ms double
);
