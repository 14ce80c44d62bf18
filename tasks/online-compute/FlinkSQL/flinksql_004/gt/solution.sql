INSERT INTO ads_room_gift_top3
SELECT window_start, channel, rank_no, room_id, coins, senders
FROM (
  SELECT *, ROW_NUMBER() OVER (
    PARTITION BY window_start, window_end, channel ORDER BY coins DESC, senders DESC, room_id
  ) AS rank_no
  FROM (
    SELECT window_start, window_end, channel, room_id,
           SUM(CAST(unit_coins AS BIGINT) * COALESCE(combo_cnt, 1)) AS coins,
           COUNT(DISTINCT sender_id) AS senders
    FROM TABLE(TUMBLE(TABLE dwd_live_gift, DESCRIPTOR(send_time), INTERVAL '10' MINUTE))
    WHERE pay_source <> '背包' AND sender_id <> anchor_id
    GROUP BY window_start, window_end, channel, room_id
  )
)
WHERE rank_no <= 3;
