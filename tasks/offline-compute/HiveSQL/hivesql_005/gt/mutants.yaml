- name: untagged-articles-vanish
  class: dropped-rows
  why: A plain lateral view drops rows whose array is empty or null.
  find: LATERAL VIEW OUTER
  replace: LATERAL VIEW
- name: synonyms-count-twice
  class: join-fan-out
  why: Two tags of one article can be the same topic.
  find: SELECT DISTINCT t.article_id
  replace: SELECT t.article_id
- name: last-published-revision
  class: late-correction
  why: Filtering before ranking brings back articles that were withdrawn.
  find: FROM ods.kb_article_revision
  replace: FROM ods.kb_article_revision WHERE status = 'published'
