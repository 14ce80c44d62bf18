- name: explodes-gross
  why: Children are planned from the parent's gross need, ignoring its stock and lots.
  find: planned_qty * qty
  replace: gross_qty * qty
- name: stale-stock-survives
  why: An item missing from the latest full snapshot keeps its older count.
  find: PARTITION BY warehouse
  replace: PARTITION BY warehouse, item_id
- name: bought-items-exploded
  why: A bought item's old bill of materials is exploded.
  find: AND p.supply_type <> '外购'
  replace: ''
- name: truncated-snapshot-used
  why: An upload that broke off is taken for a full snapshot.
  find: HAVING COUNT(*) = line_cnt
  replace: ''
- name: one-scrap-convention
  why: The new system's 102.5 is read as a scrap rate of 102.5%.
  find: IF(h.source = 'PLM', 0, 1)
  replace: '1'
