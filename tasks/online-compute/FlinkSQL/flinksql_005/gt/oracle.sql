WITH flows AS (
  SELECT *, trade_ms - day_ms AS offset_ms, max(trade_ms) OVER (ORDER BY seq) - day_ms AS newest_ms
  FROM dwd_trade_flow, (SELECT epoch_ms(TIMESTAMP '${bizdate} 00:00:00') - 8 * 3600000 AS day_ms)
)
SELECT stat_hour, biz_line,
       coalesce(sum(amount) FILTER (flow_type = '支付'), 0) AS pay_amount,
       pay_amount - coalesce(sum(amount) FILTER (flow_type = '退款'), 0) AS net_amount,
       count(DISTINCT buyer_id) FILTER (flow_type = '支付') AS buyers
FROM flows, range(1, 25) AS hours(stat_hour)
WHERE coalesce(stress_tag, '') = '' AND offset_ms >= 0 AND offset_ms < stat_hour * 3600000
  AND newest_ms < stat_hour * 3600000 + 120000
GROUP BY stat_hour, biz_line
