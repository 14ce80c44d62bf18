- name: empty-days-fill-the-minimum
  why: A job that writes empty partitions would let the last real data be deleted.
  find: " AND total_size > 0"
  replace: ""
- name: key-matched-by-its-ending
  why: The level load_dt is not the data date.
  find: "'(^|/)d[ts]=([^/]*)', 2"
  replace: "'d[ts]=([^/]*)', 1"
- name: calendar-month-end
  why: The last day with data is kept, which need not be the calendar's last.
  find: max(data_date) OVER (PARTITION BY table_id, substr(data_date, 1, 7))
  replace: last_day(data_date)
- name: half-open-reads-ignored
  why: A query with only one bound still has a date condition.
  find: coalesce(read_from, read_to) IS NOT NULL
  replace: read_from IS NOT NULL AND read_to IS NOT NULL
