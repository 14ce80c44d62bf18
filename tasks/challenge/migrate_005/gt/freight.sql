CREATE OR REPLACE TABLE freight_audit AS
WITH weighed AS (
  SELECT w.*, terms, discount, regexp_extract(discount, '[0-9.]+') AS figure, seen,
         coalesce(abs(seen - w.weight) >= w.weight * 0.03, false) AS reweighed, IF(reweighed, seen, w.weight) AS real_kg,
         [TRY_CAST(side AS DECIMAL(5,1)) FOR side IN regexp_split_to_array(dims, '[x*×]')] AS sides
  FROM w_bill w LEFT JOIN customer USING (cust_id)
  LEFT JOIN (SELECT wb_id, first(weight ORDER BY scan_at DESC, scan_id DESC) AS seen FROM scan WHERE op = '到达' GROUP BY 1) USING (wb_id)
  WHERE in_month(created)),
sized AS (
  SELECT *, round(round(round(sides[1]) * sides[2]) * sides[3])::INT // IF(product = '经济', 1200, 600) * 0.1 AS volume,
         round(greatest(real_kg, volume, 1), 1) AS kg, IF(kg > 20, round(kg), kg) AS charge_kg
  FROM weighed),
listed AS (
  SELECT w.*, price_id, fen(first_fee + (((charge_kg - 1 + step_kg) * 10)::INT - 1) // (step_kg * 10)::INT * step_fee) AS fee
  FROM sized w LEFT JOIN price p ON p.product = w.product AND coalesce(p.zone_no, w.zone_no) = w.zone_no
    AND created::DATE >= valid_from AND created::DATE < coalesce(valid_to, DATE '9999-01-01')
  QUALIFY row_number() OVER (PARTITION BY wb_id ORDER BY p.zone_no, valid_from DESC, price_id) = 1),
priced AS (
  SELECT *, TRY_CAST(figure AS DECIMAL(7,3)) AS amount, (created + INTERVAL 6 HOUR)::DATE IN (SELECT on_day FROM holiday) AS festive,
         fen(CASE WHEN terms = '现结' OR terms IS NULL OR fee IS NULL THEN fee
                  WHEN discount LIKE '%折' THEN fee * ('0.' || replace(figure, '.', ''))::DECIMAL(5,4)
                  WHEN discount LIKE '减%' THEN greatest(fee - amount, 8)
                  WHEN amount <= 1 THEN round(fee * amount, 1) ELSE fee END) AS base
  FROM listed)
SELECT wb_id, charge_kg, price_id, base,
       fen(fen(greatest(declared * 0.005, 1)) + IF(cod > 0, least(ceil(cod * 0.01), 20), 0) + base * IF(festive, 0.125, 0)) AS extras,
       base + extras - freight AS diff,
       IF(price_id IS NULL, '无报价',
          nullif(concat_ws('/', IF(reweighed, '复重' || seen, NULL), IF(volume > real_kg, '计泡', NULL), IF(festive, '节日', NULL)), '')) AS remark
FROM priced;

CREATE OR REPLACE TABLE freight_recover AS
FROM (SELECT cust_id, count(*) AS bills, sum(diff) FILTER (diff > 0) AS short, sum(-diff) FILTER (diff < 0) AS excess,
             round(short - coalesce(excess, 0) * 0.5)::INT AS recover, first(wb_no ORDER BY diff DESC NULLS FIRST, wb_id) AS worst_no
      FROM freight_audit JOIN waybill USING (wb_id) WHERE abs(diff) > 1 OR price_id IS NULL GROUP BY 1)
WHERE recover >= 10 OR recover IS NULL;
