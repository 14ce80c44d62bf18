- name: balance-from-last-month-only
  why: A creator who was idle last month has no row there, and still has a balance.
  find: WHERE month < '${month}'
  replace: WHERE month = substr(add_months('${month}-01', -1), 1, 7)
- name: tiers-restart-each-month
  why: The tiers apply to a video's lifetime plays.
  find: array(p.plays_before, p.plays_through)
  replace: array(0L, p.plays_through - p.plays_before)
- name: clawed-back-every-month
  why: A video is clawed back once, in the month of its removal.
  find: banned_month = '${month}'
  replace: banned_month <= '${month}'
- name: idle-creator-never-paid
  why: A creator who has just been verified is paid even without new earnings.
  find: " OR paid <> 0"
  replace: ""
