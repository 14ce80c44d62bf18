- name: latest-arrival-wins
  class: late-correction
  why: The report received last is taken for the highest revision.
  find: ORDER BY revision DESC
  replace: ORDER BY received_at DESC
- name: stale-report-overwrites
  class: late-correction
  why: An old revision that arrives late replaces a newer row.
  find: AND s.revision > t.revision THEN UPDATE
  replace: THEN UPDATE
- name: withdrawals-filtered-first
  class: late-correction
  why: Withdrawals are dropped before the winner is chosen, so the day survives.
  find: WHERE load_date
  replace: WHERE status <> 'WITHDRAWN' AND load_date
- name: megawatt-hours-missed
  class: unit-or-format
  why: Only one of the two other units is converted.
  find: " WHEN 'MWh' THEN 1000"
  replace: ""
