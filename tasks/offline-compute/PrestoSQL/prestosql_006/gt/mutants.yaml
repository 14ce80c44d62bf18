- name: an-edit-lifts-an-override
  class: wrong-calculation
  why: Overrides rank by when they were created, not by when they were last saved.
  find: person, created_at, ARRAY
  replace: person, saved_at, ARRAY
- name: reads-local-times-as-utc
  class: time-boundary
  why: Shifts are on the clock of their rotation.
  find: CAST(t AS timestamp), r.time_zone
  replace: CAST(t AS timestamp), 'UTC'
- name: pays-each-rotation
  class: join-fan-out
  why: Time on several rotations is paid once.
  find: max(c.hourly_cents['night'])
  replace: sum(DISTINCT c.hourly_cents['night'])
- name: takes-override-ids-as-unique
  class: wrong-key
  why: Two ids were each created in two rotations, and name two overrides.
  find: PARTITION BY rotation_id, override_id
  replace: PARTITION BY override_id
- name: reads-every-epoch-as-milliseconds
  class: unit-or-format
  why: A few overrides came in seconds, and would fall in 1970.
  find: IF(length(t) > 10, 1000, 1)
  replace: "1000"
- name: looks-back-only-two-days
  class: time-boundary
  why: Time on call before the month counts towards the 72 hours.
  find: month_start - 4 * 96
  replace: month_start - 2 * 96
