- name: empty-days-fill-the-minimum
  class: wrong-filter
  why: A job that writes empty partitions would let the last real data be deleted.
  find: " AND total_size > 0"
  replace: ""
- name: key-matched-by-its-ending
  class: unit-or-format
  why: The level load_dt is not the data date.
  find: "'(^|/)d[ts]=([^/]*)', 2"
  replace: "'d[ts]=([^/]*)', 1"
- name: half-open-reads-ignored
  class: null-handling
  why: A query with only one bound still has a date condition.
  find: coalesce(read_from, read_to) IS NOT NULL
  replace: read_from IS NOT NULL AND read_to IS NOT NULL
- name: metastore-sizes-trusted
  class: unit-or-format
  why: Some partitions that hold files are listed with size zero.
  find: "nvl(f.bytes, 0)"
  replace: "p.total_size"
- name: views-two-deep
  class: chain-cut-short
  why: A read reaches every table beneath a view, however deep.
  find: "SELECT * FROM down_8;\n\nSELECT assert_true(count(*) = 0) FROM beneath WHERE base_is_view;"
  replace: "SELECT * FROM down_2;"
- name: subfolders-missed
  class: chain-cut-short
  why: Some partitions keep their files in subfolders.
  find: "depth >= 2"
  replace: "depth = size(split(path, '/')) - 1"
