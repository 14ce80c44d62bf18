- name: split-at-midnight
  why: Outages of the day before are never continued.
  find: ended_at > @midnight - INTERVAL 15 MINUTE
  replace: ended_at > @midnight
- name: microseconds-as-milliseconds
  why: One region reports microseconds.
  find: IF(latency_unit = 'us', 1000, 1)
  replace: '1'
- name: own-windows-only
  why: Maintenance of the layers below is not excused.
  find: w.service = k.layer
  replace: w.service = k.service
- name: retry-counts-twice
  why: A retry adds the day's minutes again.
  find: o.ended_at > d.down_at
  replace: 'FALSE'
  replay_only: true
