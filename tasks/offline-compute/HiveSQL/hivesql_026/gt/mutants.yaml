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
  find: "SELECT * FROM hop_8;\n\nSELECT assert_true(count(*) = 0) FROM present_id a JOIN present_id b ON b.old_id = a.new_id;"
  replace: "SELECT * FROM hop_2;"
- name: one-id-a-day
  class: wrong-calculation
  why: On the day of a replacement, the plays of both ids count.
  find: "sum(c.plays)"
  replace: "max(c.plays)"
