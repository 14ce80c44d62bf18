DELETE FROM ads.dsp_settlement;

INSERT INTO ads.dsp_settlement
WITH rate AS (
  SELECT *, lead(rate_date, 1, DATE '9999-12-31') OVER (PARTITION BY currency ORDER BY rate_date) AS next_date
  FROM dim.fx_rate
), bid AS (
  SELECT a.auction_id, a.slot_id, b.dsp, b.advertiser_id, b.latency_ms, b.pos,
    IF(b.currency = 'CNY', b.price, b.price * f.cny_fen / f.minor_units) AS fen,
    coalesce(element_at(s.city_floor_fen, a.city), s.floor_fen) AS floor_fen
  FROM ods.auction a
  JOIN dim.ad_slot s ON s.slot_id = a.slot_id
  CROSS JOIN UNNEST(a.bids) WITH ORDINALITY AS b (dsp, advertiser_id, price, currency, latency_ms, categories, pos)
  LEFT JOIN rate f ON f.currency = b.currency AND a.auction_date >= f.rate_date AND a.auction_date < f.next_date
  WHERE b.latency_ms <= s.timeout_ms AND NOT coalesce(arrays_overlap(b.categories, s.blocked), false)
), auction AS (
  SELECT slot_id, floor_fen,
    array_agg(CAST(ROW(dsp, advertiser_id, fen) AS row(dsp varchar, advertiser bigint, fen bigint))
      ORDER BY fen DESC, latency_ms, pos) AS bids
  FROM bid WHERE fen >= floor_fen
  GROUP BY auction_id, slot_id, floor_fen
), cleared AS (
  SELECT slot_id, floor_fen, bids[1].dsp AS dsp, bids[1].fen AS fen,
    element_at(filter(bids, b -> b.advertiser <> bids[1].advertiser), 1).fen AS rival_fen
  FROM auction
)
SELECT slot_id, dsp, count(*), count_if(rival_fen IS NULL), sum(coalesce(least(rival_fen + 1, fen), floor_fen))
FROM cleared
GROUP BY 1, 2;
