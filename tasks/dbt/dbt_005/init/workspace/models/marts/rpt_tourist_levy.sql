SELECT p.property_id, p.city,
  COUNT(*) AS stays,
  COUNT(CASE WHEN r.rate_code NOT IN ('COMP', 'HOUSE') THEN 1 END) AS liable_stays,
  ROUND(SUM(CASE WHEN r.rate_code NOT IN ('COMP', 'HOUSE')
    THEN 0.03 * f.lodging / GREATEST(r.departure - r.arrival, 1) * LEAST(GREATEST(r.departure - r.arrival, 1), 7) END), 2) AS levy
FROM (
  SELECT DISTINCT e.reservation_id, e.op, e.property_id, e.rate_code, e.status, e.arrival, e.departure
  FROM {{ source('pms', 'reservation_events') }} e
  WHERE e.version = (SELECT MAX(x.version) FROM {{ source('pms', 'reservation_events') }} x WHERE x.reservation_id = e.reservation_id)
) r
JOIN {{ source('pms', 'properties') }} p ON p.property_id = r.property_id AND p.is_training = FALSE
LEFT JOIN (
  SELECT d.reservation_id,
    SUM(d.amount_minor) / MAX(CASE q.currency WHEN 'ISK' THEN 1 ELSE 100 END) AS lodging
  FROM (
    SELECT DISTINCT a.posting_id, a.reservation_id, a.property_id, a.charge_code, a.amount_minor
    FROM {{ source('pms', 'folio_postings') }} a
    WHERE NOT a.is_void AND a.charge_code IN ('UPGRADE', 'ROOM')
      AND NOT EXISTS (SELECT 1 FROM {{ source('pms', 'folio_postings') }} b WHERE b.posting_id = a.posting_id AND b.revision > a.revision)
  ) d
  JOIN {{ source('pms', 'properties') }} q ON q.property_id = d.property_id
  GROUP BY d.reservation_id
) f ON f.reservation_id = r.reservation_id
WHERE r.op <> 'D' AND r.status IN ('CHECKED_OUT', 'IN_HOUSE') AND STRFTIME(r.arrival, '%Y-%m') = '{{ var("month") }}'
  AND f.reservation_id IS NOT NULL
GROUP BY p.property_id, p.city
