- name: batches-ordered-by-number
  class: time-boundary
  why: 编号更小的批次失败过，重试成功时已在坏批次之后，tag 里没有它。
  find: finished_at AS turn
  replace: batch_id AS turn
- name: void-batch-counts-as-posted
  class: duplicate-records
  why: 坏批次里的流水作废后，上游重发的那一条才是第一次入账。
  find: WHERE j.batch_id <> ${batch}
  replace: ""
- name: overwrites-later-edits
  class: unsafe-write
  why: 客服在事故之后改的等级要保留。
  find: IF(c.tier IS NULL OR c.tier = b.tier, g.tier, c.tier)
  replace: coalesce(g.tier, c.tier)
- name: restores-members-who-left
  class: late-correction
  why: 后来正常销户的会员不能恢复。
  find: " AND NOT s.has_left"
  replace: ""
- name: reset-keeps-the-old-balance
  class: wrong-calculation
  why: 后来的正常清零也要清掉恢复出来的余额。
  find: IF(n.was_reset, 0, coalesce(g.balance, 0))
  replace: coalesce(g.balance, 0)
