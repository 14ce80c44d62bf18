- name: reads-only-tonight
  class: time-boundary
  why: The events of a night without a completed run are left for the next run.
  find: landed_on > DATE '{done}'
  replace: landed_on >= DATE '{today}'
  replay_only: true
- name: closes-days-too-early
  class: late-correction
  why: After a night without a completed run, late events reach further back than three days from tonight.
  find: (today - done).days + LATE_DAYS
  replace: 1 + LATE_DAYS
  replay_only: true
- name: forgets-dormant-users
  class: time-boundary
  why: A user who returns after more than nine days is back from a break, and not new.
  find: IF(state < 56,
  replace: IF(state < 48,
  replay_only: true
