- name: static-overwrite
  why: Spark's default overwrite mode removes every other day's bill.
  find: '"dynamic"'
  replace: '"static"'
- name: open-jobs-dropped
  why: A job with no later event is not billed.
  find: .fillna({"team"
  replace: .dropna(subset="until").fillna({"team"
- name: no-quota-no-burst
  why: A missing quota makes the excess null, so nothing is charged at the higher rate.
  find: coalesce(quota, 0)
  replace: quota
- name: job-ids-taken-as-unique
  why: Two schedulers' jobs with one number are read as one job.
  find: "\"scheduler\", \"job_id\""
  replace: "\"job_id\""
- name: changes-taken-as-sizes
  why: The new scheduler's increments are read as the number of cards held.
  find: "\"gpus\", size"
  replace: "\"gpus\", F.col(\"gpus\")"
