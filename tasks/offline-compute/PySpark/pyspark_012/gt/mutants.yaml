- name: static-overwrite
  class: unsafe-write
  why: Spark's default overwrite mode removes every other day's bill.
  find: '"dynamic"'
  replace: '"static"'
- name: open-jobs-dropped
  class: null-handling
  why: A job with no later event is not billed.
  find: .fillna({"team"
  replace: .dropna(subset="until").fillna({"team"
- name: changes-taken-as-sizes
  class: unit-or-format
  why: The new scheduler's increments are read as the number of cards held.
  find: "\"gpus\", size"
  replace: "\"gpus\", F.col(\"gpus\")"
- name: schedulers-share-jobs
  class: wrong-key
  why: Two schedulers' jobs with one number are read as one job.
  find: '"scheduler", "job_id", "use"'
  replace: '"job_id", "use"'
- name: reused-number-is-one-job
  class: wrong-key
  why: A new job starts with the cards of the finished job that had its number.
  find: F.col("seq") == 1
  replace: F.lit(False)
- name: redelivered-change-added-twice
  class: duplicate-records
  why: An increment that was delivered twice grows the job twice.
  find: .dropDuplicates()
  replace: ""
