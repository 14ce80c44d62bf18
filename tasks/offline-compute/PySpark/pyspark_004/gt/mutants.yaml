- name: utc-days
  class: time-boundary
  why: The new format's epoch is read as UTC, which moves requests to other partitions.
  find: " + 8 * 3600"
  replace: ""
- name: late-partitions-overwritten
  class: unsafe-write
  why: A dynamic overwrite replaces each earlier day with its few late rows.
  find: .write.insertInto(TARGET)
  replace: |-
    .localCheckpoint()
        .transform(lambda batch: spark.conf.set("spark.sql.sources.partitionOverwriteMode", "dynamic") or batch)
        .write.insertInto(TARGET, overwrite=True)
- name: resent-history-appended
  class: duplicate-records
  why: Only today's partition is searched for requests that are already loaded.
  find: .join(history,
  replace: .join(history.where(F.col("dt") == args.bizdate),
