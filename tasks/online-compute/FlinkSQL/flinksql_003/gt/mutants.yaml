- name: batch-answer
  class: time-boundary
  why: Run as a batch, the job adds late attempts to windows that were already judged.
  find: CREATE TEMPORARY VIEW failures
  replace: "SET 'execution.runtime-mode' = 'batch'; CREATE TEMPORARY VIEW failures"
- name: names-as-typed
  class: wrong-key
  why: One account typed in two ways counts as two.
  find: LOWER(TRIM(user_name))
  replace: user_name
- name: expired-approval
  class: point-in-time
  why: An address whose approval has ended is still trusted.
  find: " AND t.is_active"
  replace: ""
- name: every-failure-counts
  class: wrong-filter
  why: A second-factor timeout is a failure, but not one of credentials.
  find: outcome IN ('BAD_PASSWORD', 'NO_SUCH_USER')
  replace: outcome <> 'OK'
