- name: split-at-midnight
  class: time-boundary
  why: Outages of the day before are never continued.
  find: ended_at > @midnight - INTERVAL 15 MINUTE
  replace: ended_at > @midnight
- name: retry-counts-twice
  class: unsafe-write
  why: A retry adds the day's minutes again.
  find: o.ended_at > d.down_at
  replace: 'FALSE'
  replay_only: true
- name: unit-by-region-alone
  class: unit-or-format
  why: The new agent's milliseconds are read as microseconds in one region.
  find: AND agent <> '3.0'
  replace: ''
- name: own-errors-are-failures
  class: wrong-filter
  why: Probes that the new agent never sent count against the service.
  find: 'AND COALESCE(detail, '''') NOT IN (''worker queue: deadline exceeded'', ''no free local socket'')'
  replace: ''
- name: last-hop-dated-only
  class: point-in-time
  why: A layer counts while the one above runs on it, whether or not the service then ran on that one.
  find: LEAST(k.until, COALESCE(p.valid_to, k.until))
  replace: COALESCE(p.valid_to, @midnight + INTERVAL 1 DAY)
- name: revised-per-service
  class: late-correction
  why: A service that a revision took off a change keeps its window.
  find: x.change_id = w.change_id
  replace: x.change_id = w.change_id AND x.service = w.service
