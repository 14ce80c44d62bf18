- name: batch-answer
  class: time-boundary
  why: Run as a batch, the job counts requests that arrived after their minute was published.
  find: CREATE TEMPORARY VIEW route_minute
  replace: "SET 'execution.runtime-mode' = 'batch'; CREATE TEMPORARY VIEW route_minute"
- name: filter-undoes-outer-join
  class: null-handling
  why: A plain inequality on the route's kind drops the routes that the catalogue lacks.
  find: "r.route_kind IS NULL OR "
  replace: ""
- name: unanswered-is-not-an-error
  class: wrong-filter
  why: Status 0 is below 500, yet it is a server error.
  find: " OR status_code = 0"
  replace: ""
- name: null-latency-is-not-slow
  class: null-handling
  why: A comparison with a null latency is not true, so unanswered requests are missed.
  find: " OR latency_ms IS NULL"
  replace: ""
