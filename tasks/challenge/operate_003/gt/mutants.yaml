- name: reads-only-tonight
  class: time-boundary
  why: The events of a night without a completed run are left for the next run.
  find: landed_on > DATE '{done}'
  replace: landed_on >= DATE '{today}'
  replay_only: true
- name: closes-days-too-early
  class: late-correction
  why: After a night without a completed run, late events reach further back than three days from tonight.
  find: if row[0] > 0
  replace: if row[0] > 0 and ago <= LATE_DAYS
  replay_only: true
- name: forgets-dormant-users
  class: time-boundary
  why: A user who returns after more than nine days is back from a break, and not new.
  find: found = dormant([user for user, _ in strangers])
  replace: found = set()
  replay_only: true
