- name: late-reactions-lost-for-good
  why: A reaction behind the watermark is dropped, although later charts must use it.
  find: FROM post_reactions;
  replace: FROM post_reactions WHERE CURRENT_WATERMARK(event_time) IS NULL OR event_time > CURRENT_WATERMARK(event_time);
- name: label-lifts-a-hide
  why: The latest decision of any kind is taken for the post's state.
  find: " AND n.decision <> 'label'"
  replace: ""
- name: hard-coded-size
  why: Today's chart size is written into the job.
  find: ${chart_size}
  replace: "5"
  replay_only: true
- name: retries-keep-their-id
  why: A comment that was retried under a new id scores twice.
  find: "COUNT(DISTINCT comment_key)"
  replace: "COUNT(DISTINCT comment_id)"
- name: dismissed-sheets-are-shares
  why: A share sheet that was closed with no app picked earns five points.
  find: " AND (app_build <> '8.2' OR target IS NOT NULL)"
  replace: ""
