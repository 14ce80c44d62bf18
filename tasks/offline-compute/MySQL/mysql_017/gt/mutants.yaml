- name: never-backed-up
  why: Instances without any backup are missed.
  find: latest IS NULL OR
  replace: ''
- name: whole-hours-compared
  why: The age is rounded down before it is compared.
  find: latest + INTERVAL max_age_hours HOUR < @now
  replace: TIMESTAMPDIFF(HOUR, latest, @now) > max_age_hours
- name: unfinished-backup
  why: A backup still running at the time counts.
  find: finished_at <= @now
  replace: started_at <= @now
- name: empty-file
  why: A successful job that wrote nothing counts.
  find: size_mb > 0
  replace: size_mb >= 0
