- name: reports-the-folded-plate
  class: unit-or-format
  why: 易混的字符只在比较时当作同一个，列出的必须是登记的车牌。
  find: SELECT plate, substr(
  replace: SELECT translate(plate, 'DBZS', '0825'), substr(
- name: reads-only-ten-buckets
  class: dropped-rows
  why: 没认出来的那一位也可能是字母，只读十个桶会漏掉它们。
  find: WHERE slot IN (base,
  replace: WHERE slot <= base + 9 * step AND slot IN (base,
- name: trusts-the-camera
  class: wrong-key
  why: 摄像头分不清 0 和 D、8 和 B、2 和 Z、5 和 S，逐字比较会漏掉车。
  find: "FROM found\nWHERE "
  replace: "FROM found\nWHERE plate LIKE replace('${pattern}', '?', '_') AND "
