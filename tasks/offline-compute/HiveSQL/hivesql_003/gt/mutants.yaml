- name: files-sorted-by-name
  class: wrong-calculation
  why: After a failover the names and numbers of files do not give their order.
  find: "min(received_at) OVER (PARTITION BY binlog_file)"
  replace: "binlog_file"
- name: one-turn-for-each-server
  class: wrong-calculation
  why: The first server takes over again later in the day.
  find: "min(received_at) OVER (PARTITION BY binlog_file)"
  replace: "concat(min(received_at) OVER (PARTITION BY substring_index(binlog_file, '.', 1)), lpad(substring_index(binlog_file, '.', -1), 9, '0'))"
- name: null-assignment-ignored
  class: null-handling
  why: An update that sets the city to null is taken for one that leaves it alone.
  find: "row_image RLIKE '\"city\" *:'"
  replace: "city IS NOT NULL"
- name: id-never-changes
  class: wrong-key
  why: An update can assign the primary key, and the row takes its other columns along.
  find: "nullif(cast(assigned_id AS BIGINT), member_id)"
  replace: "cast(NULL AS BIGINT)"
- name: earlier-attempt-trusted
  class: unsafe-write
  why: A version that the earlier attempt closed is not reopened.
  find: "end_date >= cast(date_sub('${bizdate}', 1) AS STRING) AS was_current"
  replace: "end_date = '9999-12-31' AS was_current"
- name: enum-position-as-tier
  class: unit-or-format
  why: The second server gives a tier by its position in the enum.
  find: "nvl(e.name, r.tier)"
  replace: "r.tier"
