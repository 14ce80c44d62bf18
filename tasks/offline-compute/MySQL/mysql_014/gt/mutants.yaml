- name: merge-preserves
  class: wrong-calculation
  why: The other merge function appends values instead of replacing them.
  find: JSON_MERGE_PATCH(s.doc
  replace: JSON_MERGE_PRESERVE(s.doc
- name: first-delivery-counts
  class: late-correction
  why: A corrected delivery is ignored.
  find: delivery_id DESC
  replace: delivery_id
- name: locks-ignored
  class: unsafe-write
  why: Patches overwrite the editors' fields.
  find: JSON_MERGE_PATCH(p.doc, COALESCE(l.cleared, '{}'), COALESCE(l.kept, '{}'))
  replace: p.doc
- name: any-json-is-a-patch
  class: wrong-filter
  why: An array or a null replaces the whole document.
  find: JSON_TYPE(body) = 'OBJECT'
  replace: JSON_TYPE(body) IS NOT NULL
