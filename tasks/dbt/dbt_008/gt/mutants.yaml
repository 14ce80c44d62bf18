- name: resent-movement-counted-again
  class: duplicate-records
  why: A movement of an earlier night is sent again, when the source no longer has its first copy.
  find: and moves.move_id not in (select move_id from {{ this }})
  replace: ""
  replay_only: true
- name: backdated-movements-missed
  class: late-correction
  why: A watermark on the business date passes over what a store sends late.
  find: moves.move_id not in (select move_id from {{ this }})
  replace: moves.biz_date > (select max(biz_date) from {{ this }})
  replay_only: true
- name: later-balances-stay
  class: late-correction
  why: A backdated movement changes the balance of every later day, though not its totals.
  find: in_qty, out_qty, closing_qty)
  replace: in_qty, out_qty)
  replay_only: true
