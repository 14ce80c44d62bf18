- name: price-always-per-uom
  class: unit-or-format
  why: One supplier's price for an item is taken for that of a case.
  find: IF(supplier = 'Kestrel', items, qty)
  replace: qty
- name: yen-per-unit
  class: unit-or-format
  why: The yen is quoted per hundred.
  find: f.usd / f.per_units
  replace: f.usd
- name: resent-documents-count
  class: duplicate-records
  why: A document sent again under a new id moves stock twice.
  find: ' WHERE m.move_id = m.first_id'
  replace: ''
- name: reversed-copy-ignored
  class: late-correction
  why: A reversal that names the resent copy leaves the first posting standing.
  find: target.first_id AS
  replace: target.move_id AS
- name: reversal-is-final
  class: chain-cut-short
  why: A document stays cancelled although its reversal was reversed.
  find: 1 - s.stands
  replace: '0'
- name: transfer-costed-too-soon
  class: chain-cut-short
  why: A transfer is costed before an earlier one that it drew on has its cost.
  find: COUNT(unit_cost) = COUNT(*)
  replace: COUNT(unit_cost) > 0
