- name: corrupt-file-wins
  why: The newest file is used although it failed its check.
  find: AND check_result = '通过'
  replace: ''
- name: midnight-cut
  why: Every channel is taken to cut its day at midnight.
  find: utc_offset_hours - cut_hour
  replace: utc_offset_hours
- name: null-hides-one-sided
  why: An inequality with NULL drops the one-sided records.
  find: NOT (a <=> b)
  replace: a <> b
- name: escalated-rows-changed
  why: A break that people already handle is filled in.
  find: r.status = 'OPEN' AND
  replace: ''
