- name: ticks-not-people
  class: duplicate-records
  why: An option reported twice in one response counts twice.
  find: F.array_distinct("codes")
  replace: '"codes"'
- name: unknown-users-dropped
  class: null-handling
  why: NOT of a null is null, so users missing from the dimension vanish.
  find: is_staff IS NOT TRUE
  replace: NOT is_staff
- name: unchosen-option-missing
  class: dropped-rows
  why: An inner join loses the option that nobody chose.
  find: '"option_code"], "left")'
  replace: '"option_code"])'
- name: hard-coded-survey
  class: hard-coded-value
  why: The survey is written into the job.
  find: args.survey_id
  replace: '"S2403"'
  replay_only: true
