WITH base AS (
  SELECT max(dt) AS dt FROM dws.user_active_bitmap_df WHERE dt < '${bizdate}'
), piece AS (
  -- No two pieces of a user cover the same day, so their bits can be added.
  SELECT s.user_id, s.first_date, s.last_date, s.total_days,
         shiftleft(s.bitmap_30d, least(datediff('${bizdate}', s.dt), 30)) AS bits
  FROM dws.user_active_bitmap_df s
  JOIN base b ON s.dt = b.dt
  UNION ALL
  SELECT v.user_id, v.dt, v.dt, 1, shiftleft(1L, least(datediff('${bizdate}', v.dt), 30))
  FROM dwd.user_visit_di v
  JOIN base b ON v.dt > b.dt
  WHERE v.dt <= '${bizdate}' AND v.user_id <> 0
  GROUP BY v.user_id, v.dt
  HAVING sum(v.stay_ms) >= 10000
)
INSERT OVERWRITE TABLE dws.user_active_bitmap_df PARTITION (dt = '${bizdate}')
SELECT user_id, min(first_date), max(last_date), sum(total_days),
       sum(bits) & (shiftleft(1L, 30) - 1),
       length(replace(bin(sum(bits) & 127), '0', ''))
FROM piece
GROUP BY user_id;
