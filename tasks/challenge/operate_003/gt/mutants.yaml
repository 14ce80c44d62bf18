- name: reads-only-tonight
  class: time-boundary
  why: The events of a night without a completed run are left for the next run.
  find: f"landed_on > DATE '{done}'"
  replace: f"landed_on = DATE '{today}'"
  replay_only: true
- name: closes-days-too-early
  class: late-correction
  why: After a night without a completed run, late events reach further back than three days from tonight.
  find: done + timedelta(1 - LATE_DAYS)
  replace: today - timedelta(LATE_DAYS)
  replay_only: true
- name: remembers-only-a-week
  class: time-boundary
  why: A day that late events change needs its own week, which starts before tonight's.
  find: LAST_BIT = LATE_DAYS + 6
  replace: LAST_BIT = 6
  replay_only: true
