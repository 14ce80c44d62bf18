- name: batch-answer
  class: time-boundary
  why: Run as a batch, the job counts gifts that arrived after the chart was published.
  find: INSERT INTO
  replace: "SET 'execution.runtime-mode' = 'batch'; INSERT INTO"
- name: null-combo
  class: null-handling
  why: A single gift has no combo count, and its value vanishes from the sum.
  find: COALESCE(combo_cnt, 1)
  replace: COALESCE(combo_cnt, 0)
- name: tie-ignores-senders
  class: wrong-calculation
  why: Rooms with equal coins are ordered by id alone.
  find: "senders DESC, "
  replace: ""
- name: self-gifts
  class: wrong-filter
  why: Hosts lift their own rooms.
  find: " AND sender_id <> anchor_id"
  replace: ""
