- name: split-at-midnight
  why: Outages of the day before are never continued.
  find: ended_at > @midnight - INTERVAL 15 MINUTE
  replace: ended_at > @midnight
- name: own-windows-only
  why: Maintenance of the layers below is not excused.
  find: w.service = k.layer
  replace: w.service = k.service
- name: retry-counts-twice
  why: A retry adds the day's minutes again.
  find: o.ended_at > d.down_at
  replace: 'FALSE'
  replay_only: true
- name: unit-by-region-alone
  why: The new agent's milliseconds are read as microseconds in one region.
  find: AND agent <> '3.0'
  replace: ''
- name: own-errors-are-failures
  why: Probes that the new agent never sent count against the service.
  find: 'AND COALESCE(detail, '''') NOT IN (''worker queue: deadline exceeded'', ''no free local socket'')'
  replace: ''
