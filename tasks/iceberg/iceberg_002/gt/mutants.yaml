- name: applies-withdrawn-orders
  class: late-correction
  why: 通过之后又撤回的单不生效。
  find: c.recency = 1 AND
  replace: ""
- name: vacancy-taken-for-no-change
  class: null-handling
  why: 新值为 NULL 是把店长改成空缺，不是保持原值。
  find: IF(any_match(edits, e -> e.name = name), filter(edits, e -> e.name = name)[1].val, old)
  replace: coalesce(element_at(filter(edits, e -> e.name = name), 1).val, old)
- name: joins-versions-across-a-closure
  class: time-boundary
  why: 停业前后属性相同，但日期不相连，仍是两个版本。
  find: " OR lag(piece_end) OVER w + INTERVAL '1' DAY < piece_start"
  replace: ""
- name: latest-effective-date-wins
  class: wrong-calculation
  why: 重叠的单以通过时间为准，补单的生效日可能更早。
  find: ORDER BY c.status_time DESC,
  replace: ORDER BY c.from_date DESC,
- name: keeps-absorbed-versions
  class: unsafe-write
  why: 被并入前一个版本的行必须删掉，否则区间重叠。
  find: FULL JOIN
  replace: LEFT JOIN
