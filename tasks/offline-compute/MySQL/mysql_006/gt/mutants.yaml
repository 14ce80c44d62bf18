- name: orphans-as-removed
  class: chain-cut-short
  why: Replies under a removed comment are promoted like orphans.
  find: FROM cmt_comment p WHERE
  replace: FROM kept p WHERE
- name: authors-ignore-case
  class: wrong-key
  why: The default collation merges authors that differ in case.
  find: DISTINCT c.author COLLATE utf8mb4_bin
  replace: DISTINCT c.author
- name: prefixed-authors-are-others
  class: wrong-key
  why: An account counts twice, and escapes its ban, through the mini program.
  find: TRIM(LEADING 'mp:' FROM author)
  replace: author
- name: undo-is-final
  class: chain-cut-short
  why: A record stays undone although its undo was undone.
  find: 1 - s.stands
  replace: '0'
- name: shadow-undos-enforced
  class: wrong-filter
  why: An undo that a model only proposed on trial cancels a decision.
  find: acted_at < @bot_b_live
  replace: acted_at < @bot_b_live AND undoes_log_id IS NULL
- name: prefixed-sanctions-missed
  class: wrong-key
  why: Bans made or lifted under the prefixed id are missed.
  find: TRIM(LEADING 'mp:' FROM s.author)
  replace: s.author
