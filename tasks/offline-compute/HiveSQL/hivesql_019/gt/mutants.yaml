- name: one-latest-snapshot-for-all
  class: point-in-time
  why: The clusters are not collected at the same time.
  find: PARTITION BY cluster ORDER BY snapshot_at
  replace: ORDER BY snapshot_at
- name: down-brokers-are-usable
  class: wrong-filter
  why: The in-sync list can name a broker that is down.
  find: " AND b.state = 'up'"
  replace: ""
- name: already-read-only-counts
  class: wrong-filter
  why: A partition that is read-only now, and would stay so, gets no worse.
  find: usable >= needed AND usable - lost < needed
  replace: usable - lost < needed
- name: any-override-hides-the-default
  class: wrong-calculation
  why: A topic that overrides another setting still has the default minimum.
  find: nvl(t.config['min.insync.replicas'], d.config['min.insync.replicas'])
  replace: nvl(t.config, d.config)['min.insync.replicas']
