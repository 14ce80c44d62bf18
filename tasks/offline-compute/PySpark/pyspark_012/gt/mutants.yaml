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
