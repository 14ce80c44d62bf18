- name: balance-from-last-month-only
  class: time-boundary
  why: A creator who was idle last month has no row there, and still has a balance.
  find: WHERE month < '${month}'
  replace: WHERE month = substr(add_months('${month}-01', -1), 1, 7)
- name: clawed-back-every-month
  class: time-boundary
  why: A video is clawed back once, in the month of its removal.
  find: banned_month = '${month}'
  replace: banned_month <= '${month}'
- name: idle-creator-never-paid
  class: wrong-filter
  why: A creator who has just been verified is paid even without new earnings.
  find: " OR paid <> 0"
  replace: ""
- name: swapped-counts-clamped
  class: unit-or-format
  why: A batch with more cheats than plays has its columns swapped; its plays are not void.
  find: "abs(play_cnt - cheat_cnt)"
  replace: "greatest(play_cnt - cheat_cnt, 0)"
- name: two-replacements-at-most
  class: chain-cut-short
  why: A file can be replaced many times, and put back.
  find: "aggregate(edits, video_id, (id, e) -> if(id = e.old_id, e.new_id, id))"
  replace: "aggregate(array(1, 2), video_id, (id, hop) -> nvl(filter(edits, e -> e.old_id = id)[0].new_id, id))"
- name: one-id-a-day
  class: wrong-calculation
  why: On the day of a replacement, the plays of both ids count.
  find: "sum(plays) AS plays\n"
  replace: "max(plays) AS plays\n"
