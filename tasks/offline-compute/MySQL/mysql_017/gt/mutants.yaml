- name: never-backed-up
  class: null-handling
  why: Instances without any backup are missed.
  find: latest IS NULL OR
  replace: ''
- name: whole-hours-compared
  class: time-boundary
  why: The age is rounded down before it is compared.
  find: latest + INTERVAL max_age_hours HOUR < @now
  replace: TIMESTAMPDIFF(HOUR, latest, @now) > max_age_hours
- name: unfinished-backup
  class: time-boundary
  why: A backup still running at the time counts.
  find: finished_at <= @now
  replace: started_at <= @now
- name: empty-file
  class: wrong-filter
  why: A successful job that wrote nothing counts.
  find: size_mb > 0
  replace: size_mb >= 0
