- name: refreshes-break-the-run
  class: wrong-filter
  why: A background refresh interrupts a run of failures.
  find: " WHERE event_type <> 'token_refresh'"
  replace: ""
- name: device-of-first-failure
  class: wrong-calculation
  why: The login is compared with the run's first device, which may be the owner's.
  find: LAST(F.device_id)
  replace: FIRST(F.device_id)
- name: within-covers-the-whole-match
  class: time-boundary
  why: WITHIN counts from the first failure, not from the login.
  find: PATTERN (F{3,} L V* C)
  replace: PATTERN (F{3,} L V* C) WITHIN INTERVAL '10' MINUTE
- name: only-last-nights-snapshot
  class: point-in-time
  why: An account that the last snapshot lacks is taken for a new one.
  find: AS rn FROM accounts)
  replace: AS rn FROM accounts WHERE snapshot_date = DATE '2024-10-07')
