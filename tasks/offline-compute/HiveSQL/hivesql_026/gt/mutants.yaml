- name: balance-from-last-month-only
  why: A creator who was idle last month has no row there, and still has a balance.
  find: WHERE month < '${month}'
  replace: WHERE month = substr(add_months('${month}-01', -1), 1, 7)
- name: clawed-back-every-month
  why: A video is clawed back once, in the month of its removal.
  find: banned_month = '${month}'
  replace: banned_month <= '${month}'
- name: idle-creator-never-paid
  why: A creator who has just been verified is paid even without new earnings.
  find: " OR paid <> 0"
  replace: ""
- name: plays-under-old-ids-lost
  why: A video whose file was replaced keeps the plays of its earlier ids.
  find: "coalesce(b.new_id, a.new_id, p.video_id)"
  replace: "p.video_id"
- name: swapped-counts-clamped
  why: A batch with more cheats than plays has its columns swapped; its plays are not void.
  find: "abs(play_cnt - cheat_cnt)"
  replace: "greatest(play_cnt - cheat_cnt, 0)"
