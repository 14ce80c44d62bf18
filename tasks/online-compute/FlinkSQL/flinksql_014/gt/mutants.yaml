- name: redeliveries-counted
  why: A batch that came twice in time weighs twice.
  find: MAX(requests - COALESCE(throttled, 0)) AS total, MAX(failures
  replace: SUM(requests - COALESCE(throttled, 0)) AS total, SUM(failures
- name: silent-short-window-clears-the-ticket
  why: A short window with no requests has no burn, which is not the same as a burn below 1.
  find: "short_total IS NULL OR "
  replace: ""
- name: running-maintenance-ignored
  why: A maintenance with no end yet excludes nothing.
  find: "m.ends_at IS NULL OR "
  replace: ""
- name: hard-coded-target
  why: Today's default target is written into the job.
  find: ${default_target}
  replace: "99.47"
  replay_only: true
