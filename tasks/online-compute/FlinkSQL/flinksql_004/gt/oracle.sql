WITH gifts AS (
  SELECT *, time_bucket(INTERVAL 10 MINUTE, send_time) AS window_start, max(send_time) OVER (ORDER BY seq) AS newest
  FROM dwd_live_gift
), rooms AS (
  SELECT window_start, channel, room_id, sum(unit_coins * coalesce(combo_cnt, 1))::BIGINT AS coins,
         count(DISTINCT sender_id) AS senders
  FROM gifts
  WHERE newest < window_start + INTERVAL 615 SECOND AND pay_source IN ('余额', '快捷支付') AND sender_id <> anchor_id
  GROUP BY ALL
)
SELECT a.window_start, a.channel, count(*) AS rank_no, a.room_id, a.coins, a.senders
FROM rooms a JOIN rooms b USING (window_start, channel)
WHERE (b.coins, b.senders, -b.room_id) >= (a.coins, a.senders, -a.room_id)
GROUP BY ALL
HAVING count(*) <= 3
