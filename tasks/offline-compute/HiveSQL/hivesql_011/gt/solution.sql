SET hive.exec.dynamic.partition.mode=nonstrict;

WITH live AS (
  -- Orders that an earlier run of this date closed are read again, because their partition is about to be replaced.
  SELECT * FROM dwd.order_fulfilment_acc WHERE dt IN ('9999-12-31', '${bizdate}')
), raw_event AS (
  SELECT order_id, event_type, event_time, amount, parcel_cnt, result, parcel, source
  FROM ods.order_event_di
  LATERAL VIEW json_tuple(detail, 'amount', 'parcel_cnt', 'result', 'parcel', 'source') j
    AS amount, parcel_cnt, result, parcel, source
  WHERE dt = '${bizdate}'
), event AS (
  -- The app sends pence, as its orders' payments show. One carrier scans a label, which stands for a whole box.
  SELECT nvl(box.order_id, e.order_id) AS order_id, e.event_type, e.event_time, e.parcel_cnt, e.result,
         nvl(box.parcel, e.parcel) AS parcel, cast(e.amount AS DECIMAL(14,2)) / if(source = 'app', 100, 1) AS amount
  FROM raw_event e
  LEFT JOIN ods.wms_label l ON l.label_no = e.parcel AND l.order_id = e.order_id
  LEFT JOIN ods.wms_label box ON box.label_no = l.label_no AND box.printed_at = l.printed_at
  LEFT JOIN dwd.order_fulfilment_acc f ON f.order_id = nvl(box.order_id, e.order_id) AND f.dt < '${bizdate}'
  WHERE f.order_id IS NULL
), milestone AS (
  SELECT order_id, max(amount) AS amount, max(parcel_cnt) AS parcel_cnt, min(created_at) AS created_at,
         min(paid_at) AS paid_at, min(shipped_at) AS shipped_at, min(cancelled_at) AS cancelled_at
  FROM (
    SELECT order_id, amount, parcel_cnt, created_at, paid_at, shipped_at, NULL AS cancelled_at FROM live
    UNION ALL
    SELECT order_id, cast(amount AS DECIMAL(12,2)), cast(parcel_cnt AS INT),
           if(event_type = 'created', event_time, NULL),
           if(event_type = 'payment' AND result = 'ok', event_time, NULL),
           if(event_type = 'shipment', event_time, NULL),
           if(event_type = 'cancellation', event_time, NULL)
    FROM event
  ) known
  GROUP BY order_id
), delivery AS (
  SELECT order_id, str_to_map(concat_ws(',', collect_list(concat(parcel, '=', delivered_at))), ',', '=') AS delivered,
         count(*) AS delivered_cnt, max(delivered_at) AS last_at
  FROM (
    SELECT order_id, parcel, min(event_time) AS delivered_at
    FROM (
      SELECT order_id, parcel, event_time FROM live LATERAL VIEW explode(delivered) d AS parcel, event_time
      UNION ALL
      SELECT order_id, parcel, event_time FROM event WHERE event_type = 'delivery'
    ) known
    GROUP BY order_id, parcel
  ) per_parcel
  GROUP BY order_id
), judged AS (
  SELECT m.*, d.delivered, d.last_at,
         CASE WHEN m.cancelled_at < nvl(m.shipped_at, '9999') THEN 'cancelled'
              WHEN d.delivered_cnt >= m.parcel_cnt THEN 'completed'
              WHEN m.shipped_at IS NOT NULL THEN 'shipped'
              WHEN m.paid_at IS NOT NULL THEN 'paid'
              ELSE 'created' END AS status
  FROM milestone m
  LEFT JOIN delivery d ON d.order_id = m.order_id
  WHERE m.created_at IS NOT NULL
)
INSERT OVERWRITE TABLE dwd.order_fulfilment_acc PARTITION (dt)
SELECT order_id, amount, parcel_cnt, status, created_at, paid_at, shipped_at, delivered,
       CASE status WHEN 'cancelled' THEN cancelled_at WHEN 'completed' THEN last_at END,
       if(status IN ('cancelled', 'completed'), '${bizdate}', '9999-12-31') AS dt
FROM judged;
