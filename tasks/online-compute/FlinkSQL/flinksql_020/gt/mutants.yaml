- name: late-reactions-lost-for-good
  class: time-boundary
  why: A reaction behind the watermark is dropped, although later charts must use it.
  find: FROM post_reactions;
  replace: FROM post_reactions WHERE CURRENT_WATERMARK(event_time) IS NULL OR event_time > CURRENT_WATERMARK(event_time);
- name: hard-coded-size
  class: hard-coded-value
  why: Today's chart size is written into the job.
  find: ${chart_size}
  replace: "5"
  replay_only: true
- name: retries-keep-their-id
  class: duplicate-records
  why: A comment that was retried under a new id scores twice.
  find: "|| text_hash AS"
  replace: "|| CAST(comment_id AS STRING) AS"
- name: dismissed-sheets-are-shares
  class: wrong-filter
  why: A share sheet that was closed with no app picked earns five points.
  find: " AND (app_build <> '8.2' OR target IS NOT NULL)"
  replace: ""
- name: same-text-is-a-retry
  class: wrong-key
  why: A reader who says the same thing again minutes later gets points for one comment.
  find: DATE_FORMAT(event_time, 'yyyyMMddHHmmssSSS') || text_hash
  replace: text_hash
- name: one-repost-followed
  class: chain-cut-short
  why: Reactions to a repost of a repost never reach the original.
  find: COALESCE(p.repost_of, p.post_id)
  replace: p.post_id
