- name: redeliveries-counted
  why: A batch that came twice in time weighs twice.
  find: MAX(served) AS total, MAX(failed)
  replace: SUM(served) AS total, SUM(failed)
- name: running-maintenance-ignored
  why: A maintenance with no end yet excludes nothing.
  find: "m.ends_at IS NULL OR "
  replace: ""
- name: hard-coded-target
  why: Today's default target is written into the job.
  find: ${default_target}
  replace: "99.47"
  replay_only: true
- name: batch-numbers-never-restart
  why: A new batch that reuses a number from before an upgrade is taken for a redelivery.
  find: "balancer, build, CAST"
  replace: "balancer, CAST"
- name: throttled-taken-out-twice
  why: The 2.8 builds have already left throttled requests out of the failures.
  find: "build LIKE '2.8.%'"
  replace: "FALSE"
