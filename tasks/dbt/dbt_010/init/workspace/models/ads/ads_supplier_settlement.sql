SELECT s.supplier_id, s.supplier_name, s.status,
       COUNT(DISTINCT t.store_id) AS store_cnt,
       ROUND(SUM(t.audited) / 100.0, 2) AS audited_yuan,
       ROUND(SUM(t.pending) / 100.0, 2) AS pending_yuan,
       ROUND(SUM(t.penalty) / 100.0, 2) AS penalty_yuan,
       ROUND(SUM(t.rebate_base) * MAX(s.rebate_pct) / 10000, 2) AS rebate_yuan
FROM (
    SELECT r.supplier_id, r.store_id,
           CASE WHEN r.audit_status = '已审核' THEN (r.qty - COALESCE(r.reject_qty, 0)) * r.price_fen ELSE 0 END AS audited,
           CASE WHEN r.audit_status = '待审核' THEN r.qty * r.price_fen ELSE 0 END AS pending,
           r.reject_qty * r.price_fen / 10 AS penalty,
           CASE WHEN r.audit_status = '已审核' AND d.store_type <> '加盟' THEN r.qty * r.price_fen END AS rebate_base
    FROM ods.receipt r, ods.store d
    WHERE d.store_id = r.store_id AND COALESCE(d.store_type, '') <> '测试'
      AND r.doc_type = '入库' AND r.audit_status <> '已作废'
      AND r.receipt_date BETWEEN DATE_TRUNC('month', DATE '{{ var("bizdate") }}') AND DATE '{{ var("bizdate") }}'
    UNION ALL
    SELECT r.supplier_id, NULL, -r.qty * r.price_fen, 0, NULL, NULL
    FROM ods.receipt r
    WHERE r.doc_type = '退供' AND r.audit_status = '已审核'
      AND r.store_id NOT IN (SELECT store_id FROM ods.store WHERE store_type = '测试')
      AND r.receipt_date BETWEEN DATE_TRUNC('month', DATE '{{ var("bizdate") }}') AND DATE '{{ var("bizdate") }}'
) t
JOIN ods.supplier s ON s.supplier_id = t.supplier_id
GROUP BY s.supplier_id, s.supplier_name, s.status
