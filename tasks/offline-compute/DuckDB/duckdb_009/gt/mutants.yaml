- name: everyones-holidays
  why: A holiday of one desk closes them all.
  find: ' AND x.desk = h.desk'
  replace: ''
- name: first-priority
  why: The target is that of the priority at opening.
  find: arg_max(target_minutes, seq)
  replace: arg_min(target_minutes, seq)
- name: escalations-paused
  why: Only the status open runs the clock.
  find: waiting_on = 'us'
  replace: status = 'open'
- name: idle-tickets-dropped
  why: A ticket with no time on its clock has no row.
  find: target LEFT JOIN running
  replace: target JOIN running
