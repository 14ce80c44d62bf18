- name: stale-stock-survives
  class: point-in-time
  why: An item missing from the latest full snapshot keeps its older count.
  find: PARTITION BY warehouse
  replace: PARTITION BY warehouse, item_id
- name: bought-items-exploded
  class: wrong-filter
  why: A bought item's old bill of materials is exploded.
  find: AND p.supply_type <> '外购'
  replace: ''
- name: one-scrap-convention
  class: unit-or-format
  why: The new system's 102.5 is read as a scrap rate of 102.5%.
  find: IF(h.source = 'PLM', 0, 1)
  replace: '1'
- name: repeated-rows-count
  class: duplicate-records
  why: Rows that came twice make a broken upload look whole, and a whole one broken.
  find: SELECT DISTINCT *
  replace: SELECT *
- name: units-one-way
  class: unit-or-format
  why: A line is not converted into a larger stock unit.
  find: COALESCE(kept.size, 1)
  replace: '1'
- name: levels-from-bom-alone
  class: chain-cut-short
  why: A successor is planned before the deeper item that hands it a shortage.
  find: JOIN edge ON parent_id = item_id
  replace: "JOIN edge ON parent_id = item_id\n    WHERE parent_id IN (SELECT item_id FROM md_item WHERE successor_id IS NULL)"
