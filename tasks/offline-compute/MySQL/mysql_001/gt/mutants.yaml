- name: reversal-after-close
  why: A reversal posted in the next period cancels a document of this one.
  find: AND r.posted_at < @cutoff
  replace: ''
- name: yen-per-unit
  why: The yen is quoted per hundred.
  find: f.usd / f.per_units
  replace: f.usd
- name: newest-pack-size
  why: The newest pack size is applied to old documents.
  find: p.valid_from <= DATE(m.posted_at)
  replace: 'TRUE'
- name: scrap-uses-no-stock
  why: Scrap is dropped before the layers are consumed.
  find: t.direction IS NOT NULL
  replace: t.gl_account IN ('Inventory', 'Cost of sales')
