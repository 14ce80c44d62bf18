DELETE FROM ads.dsp_settlement;

INSERT INTO ads.dsp_settlement
WITH bid AS (
  SELECT a.auction_id, a.slot_id, b.dsp, b.latency_ms,
    b.price * coalesce(f.cny_fen / f.minor_units, 1) AS fen,
    greatest(s.floor_fen, coalesce(element_at(s.city_floor_fen, a.city), 0)) AS floor_fen
  FROM ods.auction a
  JOIN dim.ad_slot s ON s.slot_id = a.slot_id
  CROSS JOIN UNNEST(a.bids) AS b (dsp, advertiser_id, price, currency, latency_ms, categories)
  LEFT JOIN dim.fx_rate f ON f.currency = b.currency AND f.rate_date = a.auction_date
  WHERE b.latency_ms <= s.timeout_ms AND b.price >= s.floor_fen
    AND NOT arrays_overlap(b.categories, coalesce(s.blocked, ARRAY[]))
), ranked AS (
  SELECT *, row_number() OVER w AS place, lead(fen) OVER w AS second_fen
  FROM bid WINDOW w AS (PARTITION BY auction_id ORDER BY fen DESC, latency_ms, dsp)
)
SELECT slot_id, dsp, count(*), count_if(second_fen IS NULL), sum(coalesce(second_fen + 1, floor_fen))
FROM ranked
WHERE place = 1
GROUP BY 1, 2;
