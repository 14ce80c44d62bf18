- name: an-edit-lifts-an-override
  why: Overrides rank by when they were created, not by when they were last saved.
  find: person, created_at, ARRAY
  replace: person, saved_at, ARRAY
- name: reads-local-times-as-utc
  why: Shifts are on the clock of their rotation.
  find: CAST(t AS timestamp), r.time_zone
  replace: CAST(t AS timestamp), 'UTC'
- name: pays-each-rotation
  why: Time on several rotations is paid once.
  find: max(c.hourly_cents['night'])
  replace: sum(DISTINCT c.hourly_cents['night'])
