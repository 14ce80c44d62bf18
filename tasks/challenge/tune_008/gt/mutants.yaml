- name: reports-the-folded-plate
  class: unit-or-format
  why: 易混的字符只在比较时当作同一个，列出的必须是登记的车牌。
  find: "'粤'||substr(r,1,6)"
  replace: "'粤'||translate(substr(r,1,6),'DBZS','0825')"
- name: reads-only-one-row-of-cells
  class: dropped-rows
  why: 粗分的那一半里也有没认出来的位，只读一排格子会漏掉其余几排的车。
  find: b+v b1,b+w b2,b+v+w b3
  replace: b b1,b b2,b b3
- name: trusts-the-camera
  class: wrong-key
  why: 摄像头分不清 0 和 D、8 和 B、2 和 Z、5 和 S，逐字比较会漏掉车。
  find: WHERE substr(r,1,1)||
  replace: WHERE substr(r,1,6) LIKE replace(substr('${pattern}',2),'?','_') AND substr(r,1,1)||
