- name: age-by-year
  class: time-boundary
  why: Subtracting years lets in minors whose birthday is still to come.
  find: " - ((today.month, today.day) < (born.month, born.day))"
  replace: ""
- name: consent-cut-at-midnight
  class: time-boundary
  why: Decisions made during the business date are missed.
  find: F.to_date("decided_at")
  replace: F.col("decided_at")
- name: not-partitioned
  class: unsafe-write
  why: The rows are right, but the table is not partitioned by province.
  find: ', partitionBy="province"'
  replace: ""
