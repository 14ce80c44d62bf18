- name: one-merge-only
  why: A post merged twice stops at the post in the middle.
  find: p.post_id, h.final_id
  replace: p.post_id, p.merged_into
- name: flag-replaces-verdict
  why: A record without effect replaces the real decision.
  find: AND effect IS NOT NULL
  replace: ''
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
