CREATE TEMP TABLE months AS
WITH RECURSIVE cars AS (SELECT *, round(cost * 0.05) AS salvage, (life_months + 11) // 12 AS span FROM vehicle),
run AS (
  SELECT vehicle_id, 0 AS i, date_trunc('month', bought)::DATE AS m, fen(cost) AS opening, fen(0) AS amount, fen(cost) AS book FROM cars
  UNION ALL
  SELECT vehicle_id, i + 1, (m + INTERVAL 1 MONTH)::DATE, IF(i % 12 = 0, book, opening) AS base,
         least(book - salvage, CASE
           WHEN i + 1 = life_months THEN book - salvage
           WHEN method = '双倍余额' AND life_months - i > 24 THEN div2(base * 2, life_months)
           WHEN method = '双倍余额' THEN div2(book - salvage, life_months - i)
           WHEN method = '年数总和' THEN div2((cost - salvage) * (span - (i + 1) // 12), span * (span + 1) * 6)
           ELSE ((cost - salvage) * 100)::BIGINT // (life_months * 10) * 0.1 END) AS charge, book - charge
  FROM run JOIN cars USING (vehicle_id) WHERE i < life_months AND m + INTERVAL 1 MONTH <= least(m_first(), sold_on))
FROM run;

CREATE OR REPLACE TABLE dep_year AS
SELECT vehicle_id, fiscal_year, count(*) AS months, sum(amount) AS amount, min(book) AS closing
FROM (SELECT *, year(m - INTERVAL 3 MONTH) AS fiscal_year FROM months WHERE i > 0
      QUALIFY amount > 0 OR i = min(i) OVER (PARTITION BY vehicle_id, fiscal_year))
GROUP BY 1, 2;

CREATE OR REPLACE TABLE dep_voucher AS
WITH cars AS (
  FROM vehicle JOIN (SELECT vehicle_id, sum(IF(m = m_first(), amount, 0)) AS amount, min(book) AS book FROM months GROUP BY 1) USING (vehicle_id)),
sites AS (SELECT site_name, sum(amount) AS total, row_number() OVER (ORDER BY site_name, site_id) AS v FROM cars JOIN site USING (site_id) GROUP BY site_id, site_name),
sold AS (
  SELECT *, (SELECT count(*) FROM sites) + row_number() OVER (ORDER BY sold_for DESC NULLS FIRST, vehicle_id) AS v,
         div2(sold_for, 1.13) AS net, coalesce(net, 0) - book AS gain
  FROM cars WHERE in_month(sold_on)),
entries (v, n, account, debit, credit) AS (
  SELECT v, 1, '运输成本/' || site_name, total, NULL FROM sites UNION ALL SELECT v, 2, '累计折旧', NULL, total FROM sites
  UNION ALL SELECT v, 1, '银行存款', sold_for, NULL FROM sold UNION ALL SELECT v, 2, '累计折旧', cost - book, NULL FROM sold
  UNION ALL SELECT v, 3, '固定资产/' || plate, NULL, cost FROM sold UNION ALL SELECT v, 4, '销项税额', NULL, sold_for - net FROM sold
  UNION ALL SELECT v, 5, '处置损益', IF(gain < 0, -gain, NULL), IF(gain > 0, gain, NULL) FROM sold)
SELECT '转' || strftime(m_first(), '%y%m') || printf('-%03d', v) AS voucher_no, row_number() OVER (PARTITION BY v ORDER BY n) AS line_no, account, debit, credit
FROM entries WHERE coalesce(debit, credit) <> 0;
