- name: window-decides-lateness
  class: time-boundary
  why: The session window alone keeps late events whose session is still open.
  find: AND (CURRENT_WATERMARK(event_time) IS NULL OR event_time >= CURRENT_WATERMARK(event_time))
  replace: ""
- name: empty-account
  class: null-handling
  why: All signed-out visitors with an empty account id become one visitor.
  find: NULLIF(account_id, '')
  replace: account_id
- name: pushes-keep-sessions-alive
  class: wrong-filter
  why: A received push bridges the pause between two visits.
  find: NOT IN ('heartbeat', 'push_received')
  replace: <> 'heartbeat'
- name: window-end-as-last-event
  class: time-boundary
  why: A session window ends one gap after its last event.
  find: window_end - INTERVAL '15' MINUTE
  replace: window_end
