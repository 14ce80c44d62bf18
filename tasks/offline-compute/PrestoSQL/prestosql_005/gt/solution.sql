INSERT INTO ads.fake_discount
WITH price AS (
  SELECT l.sku_id, l.effective_at, CAST(max_by(l.price, l.log_id) * 100 AS bigint) AS fen
  FROM ods.sku_price_log l
  JOIN dim.price_type t ON t.price_type = l.price_type
  WHERE t.is_public AND l.audit_status = '通过'
  GROUP BY 1, 2
), moves AS (
  SELECT sku_id, effective_at, fen
  FROM (SELECT *, lag(fen) OVER (PARTITION BY sku_id ORDER BY effective_at) AS earlier FROM price)
  WHERE fen IS DISTINCT FROM earlier
)
SELECT sku_id, rise_at, cut_at, base_fen, peak_fen, final_fen, price_path
FROM moves MATCH_RECOGNIZE (
  PARTITION BY sku_id ORDER BY effective_at
  MEASURES FIRST(up.effective_at) AS rise_at, LAST(up.effective_at) AS peak_at, FIRST(down.effective_at) AS cut_at,
    base.fen AS base_fen, LAST(up.fen) AS peak_fen, LAST(down.fen) AS final_fen, array_agg(fen) AS price_path
  AFTER MATCH SKIP TO LAST down
  PATTERN (base up+ down+)
  DEFINE up AS fen > PREV(fen), down AS fen < PREV(fen)
)
WHERE peak_fen * 10 >= base_fen * 11 AND cut_at <= peak_at + INTERVAL '168' HOUR AND final_fen >= base_fen;
