SELECT p.property_id, p.name AS property_name, p.currency,
  COUNT(*) AS stays,
  SUM(r.departure - r.arrival) AS nights,
  ROUND(SUM(f.lodging), 2) AS lodging,
  ROUND(SUM(f.extras), 2) AS extras,
  ROUND(AVG(f.extras), 2) AS extras_per_spending_stay,
  ROUND(SUM(CASE WHEN r.rate_code <> 'CORP' THEN 0.08 ELSE 0.05 END * (f.lodging + COALESCE(f.extras, 0))), 2) AS management_fee
FROM (
  SELECT DISTINCT e.reservation_id, e.op, e.property_id, e.rate_code, e.status, e.arrival, e.departure
  FROM {{ source('pms', 'reservation_events') }} e
  WHERE e.version = (SELECT MAX(x.version) FROM {{ source('pms', 'reservation_events') }} x WHERE x.reservation_id = e.reservation_id)
) r
JOIN {{ source('pms', 'properties') }} p ON p.property_id = r.property_id AND p.is_training = FALSE
LEFT JOIN (
  SELECT d.reservation_id,
    SUM(CASE WHEN d.charge_code IN ('ROOM', 'UPGRADE') THEN d.amount_minor END) / MAX(CASE q.currency WHEN 'ISK' THEN 1 ELSE 100 END) AS lodging,
    SUM(CASE WHEN d.charge_code NOT IN ('ROOM', 'UPGRADE', 'NOSHOW') THEN d.amount_minor END) / MAX(CASE q.currency WHEN 'ISK' THEN 1 ELSE 100 END) AS extras
  FROM (
    SELECT DISTINCT a.posting_id, a.reservation_id, a.property_id, a.charge_code, a.amount_minor
    FROM {{ source('pms', 'folio_postings') }} a
    WHERE NOT a.is_void
      AND NOT EXISTS (SELECT 1 FROM {{ source('pms', 'folio_postings') }} b WHERE b.posting_id = a.posting_id AND b.revision > a.revision)
  ) d
  JOIN {{ source('pms', 'properties') }} q ON q.property_id = d.property_id
  GROUP BY d.reservation_id
) f ON f.reservation_id = r.reservation_id
WHERE r.op IN ('I', 'U') AND r.status = 'CHECKED_OUT' AND STRFTIME(r.departure, '%Y-%m') = '{{ var("month") }}'
GROUP BY p.property_id, p.name, p.currency
