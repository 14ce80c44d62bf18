- name: highest-commit
  class: late-correction
  why: After a rewind, the highest offset of the window is not the latest.
  find: ORDER BY committed_at DESC
  replace: ORDER BY committed_offset DESC
- name: followers-count
  class: wrong-filter
  why: A follower's later report has an older offset.
  find: WHERE replica_role = 'leader'
  replace: ""
- name: underscore-is-a-wildcard
  class: wrong-filter
  why: LIKE takes the underscore for any character, and drops a real group.
  find: POSITION('console_' IN consumer_group) <> 1
  replace: consumer_group NOT LIKE 'console_%'
- name: negative-lag
  class: wrong-calculation
  why: A commit ahead of the last report offsets the lag of other partitions.
  find: GREATEST(e.end_offset - p.committed_offset, 0)
  replace: e.end_offset - p.committed_offset
