- name: reversal-after-close
  why: A reversal posted in the next period cancels a document of this one.
  find: AND r.posted_at < @cutoff
  replace: ''
- name: yen-per-unit
  why: The yen is quoted per hundred.
  find: f.usd / f.per_units
  replace: f.usd
- name: scrap-uses-no-stock
  why: Scrap is dropped before the layers are consumed.
  find: t.direction IS NOT NULL
  replace: t.gl_account IN ('Inventory', 'Cost of sales')
- name: resent-documents-count
  why: A document sent again under a new id moves stock twice.
  find: m.attempt = 1 AND
  replace: ''
- name: price-always-per-uom
  why: One supplier's price for an item is taken for that of a case.
  find: IF(supplier = 'Kestrel', items, qty)
  replace: qty
