-- 余额只由 tag 和流水算出，不依赖现值，所以重跑不会重复加减。
MERGE INTO dws.member_points t
USING (
  WITH loaded AS (
    SELECT batch_id, finished_at AS turn FROM ods.load_log WHERE status = '成功'
  ), txn AS (
    SELECT j.*, l.turn, row_number() OVER (PARTITION BY j.txn_id ORDER BY l.turn, j.line_no) AS delivery
    FROM ods.point_journal j JOIN loaded l ON l.batch_id = j.batch_id
    WHERE j.batch_id <> ${batch}
  ), later AS (
    SELECT *, bool_or(kind = '清零') OVER (PARTITION BY member_id ORDER BY turn DESC, line_no DESC) AS is_wiped
    FROM txn
    WHERE delivery = 1 AND turn > (SELECT turn FROM loaded WHERE batch_id = ${batch})
  ), net AS (
    SELECT member_id, bool_or(kind = '销户') AS has_left, bool_or(is_wiped) AS was_reset,
      sum(IF(kind = '兑换', -points, points)) FILTER (WHERE NOT is_wiped) AS points
    FROM later GROUP BY 1
  ), good AS (
    SELECT * FROM dws.member_points FOR VERSION AS OF 'before_${batch}'
  ), bad AS (
    SELECT * FROM dws.member_points FOR VERSION AS OF 'after_${batch}'
  )
  SELECT member_id, coalesce(n.has_left, false) AS has_left,
    g.mobile,  -- 入账程序不改手机号，只有被误销户的会员用得到它
    IF(c.tier IS NULL OR c.tier = b.tier, g.tier, c.tier) AS tier,
    IF(n.was_reset, 0, coalesce(g.balance, 0)) + coalesce(n.points, 0) AS balance
  FROM good g
  FULL JOIN dws.member_points c USING (member_id)
  LEFT JOIN bad b USING (member_id)
  LEFT JOIN net n USING (member_id)
) s ON t.member_id = s.member_id
WHEN MATCHED AND (t.tier <> s.tier OR t.balance <> s.balance) THEN UPDATE SET tier = s.tier, balance = s.balance
WHEN NOT MATCHED AND NOT s.has_left THEN INSERT VALUES (s.member_id, s.mobile, s.tier, s.balance);
