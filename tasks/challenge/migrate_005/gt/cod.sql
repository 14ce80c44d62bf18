CREATE OR REPLACE TABLE cod_item AS
WITH bills AS (
  SELECT wb_id, staff_id, cod, signed, sum(cod) OVER (PARTITION BY staff_id ORDER BY signed, wb_id) AS upto
  FROM w_bill JOIN staff ON staff_id = courier_id WHERE post = '快递员' AND cod > 0 AND signed < m_next()),
cash AS (
  SELECT *, sum(amount) OVER (PARTITION BY staff_id ORDER BY remit_at, remit_id) AS upto FROM remit WHERE amount > 0 AND remit_at < m_next()),
matched AS (
  SELECT wb_id, b.staff_id, cod, signed, remit_id AS last_remit, least(cod, greatest(b.upto - coalesce(total, 0), 0)) AS owed,
         IF(owed = 0, greatest(remit_at, signed), NULL) AS cleared_at
  FROM bills b ASOF LEFT JOIN cash c ON c.staff_id = b.staff_id AND b.upto <= c.upto
  LEFT JOIN (SELECT staff_id, sum(amount) AS total FROM cash GROUP BY 1) t ON t.staff_id = b.staff_id),
aged AS (SELECT *, coalesce(cleared_at::DATE, m_last()) - add_workdays(signed::DATE, 1) AS late FROM matched)
SELECT wb_id, staff_id, owed, cleared_at, last_remit,
       IF(late > 0, fen(least(late * 0.003, 0.1) * coalesce(nullif(owed, 0), cod)), NULL) AS late_fee
FROM aged;

CREATE OR REPLACE TABLE cod_courier AS
WITH items AS (
  SELECT staff_id, sum(cod) AS total, sum(owed) AS owing, sum(late_fee) AS fees,
         secs(min(signed) FILTER (owed > 0), m_next()) // 86400 AS oldest_days
  FROM cod_item JOIN w_bill USING (wb_id) GROUP BY 1),
cash AS (SELECT staff_id, sum(amount) AS paid FROM remit WHERE amount > 0 AND remit_at < m_next() GROUP BY 1)
SELECT staff_id, coalesce(total, 0) AS collected, greatest(paid - collected, 0) AS unapplied, oldest_days,
       CASE WHEN left_on <= m_last() AND oldest_days IS NOT NULL THEN '移交法务' WHEN owing * 10 > base_pay OR oldest_days > 15 THEN '停派代收件'
            WHEN owing * 50 > base_pay THEN '约谈' WHEN fees > 20 THEN '扣款' || floor(fees)::INT || '元' END AS action
FROM staff LEFT JOIN items USING (staff_id) LEFT JOIN cash USING (staff_id) WHERE post = '快递员' AND coalesce(total, paid) > 0;

CREATE OR REPLACE TABLE cod_payout AS
SELECT cust_id, pay_on, count(*) AS bills, sum(cod) AS gross, greatest(sum(fen(cod * 0.006)), 2) AS fee
FROM (SELECT cust_id, cod, IF(terms = '月结', add_workdays(date_trunc('week', cleared_at)::DATE + 8, 1), add_workdays(cleared_at::DATE, 2)) AS pay_on
      FROM cod_item i JOIN waybill USING (wb_id) JOIN customer USING (cust_id)
      WHERE in_month(cleared_at) AND NOT EXISTS (FROM claim k WHERE k.wb_id = i.wb_id AND filed_at < cleared_at))
GROUP BY 1, 2;
