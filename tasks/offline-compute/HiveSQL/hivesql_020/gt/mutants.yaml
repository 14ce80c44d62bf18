- name: one-recoding-only
  why: A store that changed its code twice loses last year's sales.
  find: array(s.store_code, p.store_code, pp.store_code)
  replace: array(s.store_code, p.store_code)
- name: last-years-closure-ignored
  why: A day is not comparable when the store was shut on the day it is compared with.
  find: OR d.compare_date BETWEEN c.from_date AND nvl(c.to_date, '9999')
  replace: ""
- name: maturity-at-the-current-date
  why: The ninety days are counted up to the comparison day.
  find: datediff(d.compare_date, s.opened)
  replace: datediff(d.cur_date, s.opened)
- name: returns-taken-off-twice
  why: One till reports its sales net of returns.
  find: "pos_model = '云台'"
  replace: "false"
- name: closure-codes-as-typed
  why: Closures typed in lower case or full width match no store.
  find: "upper(trim(translate(store_code, 'ＳＭＫ０１２３４５６７８９', 'SMK0123456789')))"
  replace: "store_code"
