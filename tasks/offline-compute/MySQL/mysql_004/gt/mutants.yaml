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
- name: overshipment-offsets
  why: An overshipped order reduces the others.
  find: GREATEST(ordered - COALESCE(shipped, 0), 0)
  replace: ordered - COALESCE(shipped, 0)
