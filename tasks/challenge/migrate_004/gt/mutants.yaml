- name: badges-ignore-case
  class: wrong-key
  why: PostgreSQL 区分大小写，G100 和 g100 是两个人的工牌。
  find: " AND badge = v_badge COLLATE utf8mb4_0900_bin"
  replace: ""
- name: nulls-sort-last
  class: null-handling
  why: PostgreSQL 降序时 NULL 排最前，没有计件的人反而排在车间第一。
  find: ORDER BY piece_pay IS NULL DESC, piece_pay DESC
  replace: ORDER BY piece_pay DESC
- name: overtime-hours-not-truncated
  class: wrong-calculation
  why: PostgreSQL 的整数相除只取整数部分，不足一小时的加班不计。
  find: DIV 2) DIV 60 AS ot_hours
  replace: DIV 2) / 60 AS ot_hours
