- name: orphans-as-removed
  why: Replies under a removed comment are promoted like orphans.
  find: FROM cmt_comment p WHERE
  replace: FROM kept p WHERE
- name: replies-collapse
  why: UNION folds all of a comment's descendants together.
  find: UNION ALL SELECT t.parent_id
  replace: UNION SELECT t.parent_id
- name: authors-ignore-case
  why: The default collation merges authors that differ in case.
  find: DISTINCT c.author COLLATE utf8mb4_bin
  replace: DISTINCT c.author
- name: shadow-verdicts-enforced
  why: Opinions that a model logged on trial are taken for decisions.
  find: AND NOT (reviewer = 'bot-b' AND acted_at < @bot_b_live)
  replace: ''
- name: prefixed-authors-are-others
  why: An account counts twice, and escapes its ban, through the mini program.
  find: TRIM(LEADING 'mp:' FROM author)
  replace: author
