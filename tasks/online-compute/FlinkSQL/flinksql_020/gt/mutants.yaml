- name: late-reactions-lost-for-good
  why: A reaction behind the watermark is dropped, although later charts must use it.
  find: FROM post_reactions;
  replace: FROM post_reactions WHERE CURRENT_WATERMARK(event_time) IS NULL OR event_time > CURRENT_WATERMARK(event_time);
- name: label-lifts-a-hide
  why: The latest decision of any kind is taken for the post's state.
  find: " AND n.decision <> 'label'"
  replace: ""
- name: retried-comments
  why: A comment that was delivered twice scores twice.
  find: COUNT(DISTINCT comment_id)
  replace: COUNT(comment_id)
- name: hard-coded-size
  why: Today's chart size is written into the job.
  find: ${chart_size}
  replace: "5"
  replay_only: true
