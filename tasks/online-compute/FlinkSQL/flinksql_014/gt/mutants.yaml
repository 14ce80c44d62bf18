- name: redeliveries-counted
  class: duplicate-records
  why: A batch that came twice in time weighs twice.
  find: MAX(served) AS total, MAX(failed)
  replace: SUM(served) AS total, SUM(failed)
- name: running-maintenance-ignored
  class: null-handling
  why: A maintenance with no end yet excludes nothing.
  find: "m.ends_at IS NULL OR "
  replace: ""
- name: hard-coded-target
  class: hard-coded-value
  why: Today's default target is written into the job.
  find: ${default_target}
  replace: "99.47"
  replay_only: true
- name: throttled-taken-out-twice
  class: unit-or-format
  why: The 2.8 builds have already left throttled requests out of the failures.
  find: "build LIKE '2.8.%'"
  replace: "FALSE"
- name: numbers-restart-only-with-a-build
  class: wrong-key
  why: After a crash on the same build, new batches are taken for redeliveries.
  find: service, CAST(event_time AS STRING))
  replace: build)
- name: quiet-period-from-any-urgent-evaluation
  class: wrong-calculation
  why: An evaluation that was kept from paging starts a quiet period of its own.
  find: < paged.evaluated_at + INTERVAL '15' MINUTE
  replace: < paged.evaluated_at
