- name: stale-by-revision-number
  class: late-correction
  why: A new revision with the same English leaves a translation usable.
  find: seen.english = s.english
  replace: seen.revision = s.revision
- name: placeholders-compared-as-lists
  class: wrong-calculation
  why: A translation may repeat a placeholder.
  find: array_distinct(regexp_extract_all(t.translated, '[{][A-Za-z0-9_]+[}]', 0))
  replace: regexp_extract_all(t.translated, '[{][A-Za-z0-9_]+[}]', 0)
- name: fallback-only-when-absent
  class: wrong-calculation
  why: The fallback also stands in for a translation that is not usable.
  find: WHEN c.usable[l.fallback_locale] THEN
  replace: WHEN c.usable[l.locale] IS NULL AND c.usable[l.fallback_locale] THEN
