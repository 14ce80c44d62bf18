- name: empty-days-fill-the-minimum
  why: A job that writes empty partitions would let the last real data be deleted.
  find: " AND total_size > 0"
  replace: ""
- name: key-matched-by-its-ending
  why: The level load_dt is not the data date.
  find: "'(^|/)d[ts]=([^/]*)', 2"
  replace: "'d[ts]=([^/]*)', 1"
- name: half-open-reads-ignored
  why: A query with only one bound still has a date condition.
  find: coalesce(read_from, read_to) IS NOT NULL
  replace: read_from IS NOT NULL AND read_to IS NOT NULL
- name: metastore-sizes-trusted
  why: Some partitions that hold files are listed with size zero.
  find: "nvl(f.bytes, 0)"
  replace: "p.total_size"
- name: reads-of-views-ignored
  why: The log names the view, not the table that was read through it.
  find: "coalesce(c.table_id, b.table_id, a.table_id)"
  replace: "a.table_id"
