- name: uninsured-parcels-pay-no-premium
  class: null-handling
  why: PostgreSQL 的 greatest 跳过 NULL，没保价的运单也收了一元保价费。
  find: fen(greatest(declared * 0.005, 1))
  replace: IF(declared IS NULL, 0, fen(greatest(declared * 0.005, 1)))
- name: unknown-fill-is-partial
  class: null-handling
  why: CONTINUE WHEN 的条件为 NULL 时不跳过，没填是否加满的记录算作加满。
  find: coalesce(filled, true)
  replace: filled
- name: every-bracket-removed
  class: unit-or-format
  why: regexp_replace 不带 g 时只替换第一处，第二个括号留在地址里。
  find: '''\(.*?\)'', '''')'
  replace: '''\(.*?\)'', '''', ''g'')'
- name: whole-last-day-of-coupon
  class: time-boundary
  why: 时间戳和日期比较时，日期是当天零点，所以优惠券在截止日当天已经不能用了。
  find: created BETWEEN valid_from AND last_day
  replace: created::DATE BETWEEN valid_from AND last_day
- name: attempts-never-reset
  class: null-handling
  why: IN 的列表里有 NULL 时结果是 NULL，派送次数因此被清零。
  find: coalesce(attempts + (op = '派送' OR missing = '派送')::INT, 0)
  replace: attempts + coalesce(op = '派送' OR missing = '派送', false)::INT
