CREATE TEMPORARY TABLE funnel_step AS
WITH event AS (
  -- A build's quickest upload shows its zone. The swapped codes are known from dim.client_release.
  SELECT user_id, device_id, props, dt,
         from_unixtime(unix_timestamp(event_time)
                       + min(unix_timestamp(recv_time) - unix_timestamp(event_time)) OVER (PARTITION BY client)
                         DIV 3600 * 3600) AS event_time,
         if(client IN ('android/8.2.0', 'android/8.2.1'),
            CASE event_code WHEN 'cart_add' THEN 'item_fav' WHEN 'item_fav' THEN 'cart_add' ELSE event_code END,
            event_code) AS event_code
  FROM dwd.mall_event_di
), binding AS (
  SELECT device_id, user_id, bind_time,
         least(nvl(unbind_time, '9999'),
               lead(bind_time, 1, '9999') OVER (PARTITION BY device_id ORDER BY bind_time)) AS ended_at
  FROM dim.device_bind
), owned AS (
  SELECT nvl(e.user_id, b.user_id) AS user_id, e.event_time, e.props, e.dt,
         -- A payment need not list the items of its order.
         nvl(e.props['sku_id'], max(e.props['sku_ids']) OVER (PARTITION BY e.props['order_id'])) AS skus,
         find_in_set(c.step_name, '浏览,加购,下单,支付') AS step
  FROM event e
  JOIN dim.event_code c ON c.event_code = e.event_code AND c.status = '启用'
  LEFT JOIN binding b
    ON e.user_id IS NULL AND b.device_id = e.device_id
   AND e.event_time >= b.bind_time AND e.event_time < b.ended_at
  WHERE e.dt BETWEEN '${bizdate}' AND cast(date_add('${bizdate}', 1) AS STRING)
)
SELECT user_id, cast(sku AS BIGINT) AS sku_id, event_time, step, dt, unix_timestamp(event_time) AS ts,
       nvl(nullif(props['channel'], ''), '自然流量') AS channel, props['order_id'] AS order_id
FROM owned
LATERAL VIEW explode(split(skus, ',')) item AS sku
WHERE user_id IS NOT NULL AND step > 0;

WITH attempt AS (
  -- Every order is tried, since the first need not be the one that was paid.
  SELECT v.user_id, v.sku_id, v.event_time, v.channel, max(coalesce(p.step, o.step, c.step, 1)) AS depth
  FROM funnel_step v
  LEFT JOIN funnel_step c
    ON c.step = 2 AND c.user_id = v.user_id AND c.sku_id = v.sku_id AND c.ts > v.ts AND c.ts <= v.ts + 7200
  LEFT JOIN funnel_step o
    ON o.step = 3 AND o.user_id = v.user_id AND o.sku_id = v.sku_id AND o.ts > c.ts AND o.ts <= v.ts + 7200
  LEFT JOIN funnel_step p
    ON p.step = 4 AND p.user_id = v.user_id AND p.order_id = o.order_id AND p.ts > o.ts AND p.ts <= v.ts + 7200
  WHERE v.step = 1 AND v.dt = '${bizdate}'
  GROUP BY v.user_id, v.sku_id, v.event_time, v.channel
)
INSERT OVERWRITE TABLE dws.user_funnel_best
SELECT user_id, sku_id, event_time, channel, depth
FROM (SELECT *, row_number() OVER (PARTITION BY user_id ORDER BY depth DESC, event_time, sku_id) AS nth FROM attempt) a
WHERE nth = 1;

INSERT OVERWRITE TABLE ads.channel_funnel
SELECT channel, step_no, sum(if(depth >= step_no, 1, 0)),
       if(step_no = 1, NULL,
          round(sum(if(depth >= step_no, 1, 0)) / nullif(sum(if(depth >= step_no - 1, 1, 0)), 0), 4))
FROM dws.user_funnel_best
LATERAL VIEW explode(array(1, 2, 3, 4)) steps AS step_no
GROUP BY channel, step_no;
