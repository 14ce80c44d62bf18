- name: one-recoding-only
  class: chain-cut-short
  why: A store that changed its code twice loses last year's sales.
  find: array(s.store_code, p.store_code, pp.store_code)
  replace: array(s.store_code, p.store_code)
- name: returns-taken-off-twice
  class: unit-or-format
  why: One till reports its sales net of returns.
  find: "pos_model = '云台'"
  replace: "false"
- name: closure-codes-as-typed
  class: wrong-key
  why: Closures typed in lower case or full width match no store.
  find: "upper(trim(translate(store_code, 'ＳＭＫ０１２３４５６７８９', 'SMK0123456789')))"
  replace: "store_code"
- name: last-years-closure-ignored
  class: wrong-filter
  why: A day is not comparable when the store was shut on the day it is compared with.
  find: "IN (d.cur_date, d.compare_date)"
  replace: "= d.cur_date"
- name: corrected-slip-stays-behind
  class: late-correction
  why: A correction can move a slip to another day or channel.
  find: "store_code, slip_no ORDER"
  replace: "store_code, slip_no, sale_date, channel ORDER"
- name: closures-judged-one-by-one
  class: wrong-calculation
  why: Closures of part of a day can add up to all of it.
  find: "max(to_time) = '24:00' AND sum(if(from_time > nvl(closed_until, '00:00'), 1, 0)) = 0"
  replace: "max(if(from_time = '00:00', to_time, NULL)) = '24:00'"
