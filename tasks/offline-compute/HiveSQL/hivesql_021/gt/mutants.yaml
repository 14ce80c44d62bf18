- name: stale-by-revision-number
  class: late-correction
  why: A new revision with the same English leaves a translation usable.
  find: seen.english = s.english
  replace: seen.revision = s.revision
- name: placeholders-compared-as-lists
  class: wrong-calculation
  why: A translation may repeat a placeholder.
  find: "array_distinct(\n                 split(regexp_replace(t.translated"
  replace: "(split(regexp_replace(t.translated"
- name: fallback-only-when-absent
  class: wrong-calculation
  why: The fallback also stands in for a translation that is not usable.
  find: "WHEN fallback.usable THEN"
  replace: "WHEN own.usable IS NULL AND fallback.usable THEN"
