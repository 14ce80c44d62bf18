- name: twenty-one-calls
  class: time-boundary
  why: Twenty preceding rows and the current one are twenty-one.
  find: 19 PRECEDING
  replace: 20 PRECEDING
- name: over-window-decides-lateness
  class: time-boundary
  why: On a quiet dependency the OVER window accepts a call that is behind the watermark.
  find: AND (CURRENT_WATERMARK(finish_time) IS NULL OR finish_time > CURRENT_WATERMARK(finish_time))
  replace: ""
- name: zero-timeout
  class: null-handling
  why: With a timeout of 0 taken literally, every call is slow.
  find: NULLIF(timeout_ms, 0)
  replace: timeout_ms
- name: throttled-calls-dilute
  class: wrong-filter
  why: Requests that never left the caller count as healthy calls.
  find: call_result <> '本地限流'
  replace: call_result IS NOT NULL
