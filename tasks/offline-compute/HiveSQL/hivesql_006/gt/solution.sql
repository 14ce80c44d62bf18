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
), owned AS (
  SELECT nvl(e.user_id, b.user_id) AS user_id, e.event_time, e.props, e.dt,
         array_position(array('浏览', '加购', '下单', '支付'), c.step_name) AS step
  FROM event e
  JOIN dim.event_code c ON c.event_code = e.event_code AND c.status = '启用'
  LEFT JOIN dim.device_bind b
    ON e.user_id IS NULL AND b.device_id = e.device_id
   AND e.event_time >= b.bind_time AND e.event_time < nvl(b.unbind_time, '9999')
  WHERE e.dt BETWEEN '${bizdate}' AND cast(date_add('${bizdate}', 1) AS STRING)
), trail AS (
  SELECT user_id, cast(sku AS BIGINT) AS sku_id, event_time, step, dt, unix_timestamp(event_time) AS ts,
         nvl(nullif(props['channel'], ''), '自然流量') AS channel,
         sort_array(collect_list(struct(unix_timestamp(event_time) AS ts, step))
                    OVER (PARTITION BY user_id, sku)) AS events
  FROM owned
  LATERAL VIEW explode(split(nvl(props['sku_id'], props['sku_ids']), ',')) item AS sku
  WHERE user_id IS NOT NULL AND step > 0
), attempt AS (
  -- Taking the earliest possible event for each step leaves the most room for the next.
  SELECT user_id, sku_id, event_time, channel,
         aggregate(events, struct(ts, step),
                   (done, e) -> if(e.step = done.step + 1 AND e.ts > done.ts AND e.ts <= trail.ts + 7200, e, done)
         ).step AS depth
  FROM trail
  WHERE step = 1 AND dt = '${bizdate}'
)
INSERT OVERWRITE TABLE dws.user_funnel_best
SELECT user_id, sku_id, event_time, channel, depth
FROM (SELECT *, row_number() OVER (PARTITION BY user_id ORDER BY depth DESC, event_time, sku_id) AS nth FROM attempt) a
WHERE nth = 1;

INSERT OVERWRITE TABLE ads.channel_funnel
SELECT channel, step_no, count_if(depth >= step_no),
       if(step_no = 1, NULL, round(count_if(depth >= step_no) / nullif(count_if(depth >= step_no - 1), 0), 4))
FROM dws.user_funnel_best
LATERAL VIEW explode(array(1, 2, 3, 4)) steps AS step_no
GROUP BY channel, step_no;
