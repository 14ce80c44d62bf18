- name: reads-one-partition
  class: time-boundary
  why: A local day lies across two UTC partitions.
  find: r.dt >= CAST(DATE '${bizdate}' - INTERVAL '1' DAY AS varchar)
  replace: r.dt = '${bizdate}'
- name: ignores-summer-time
  class: time-boundary
  why: The standard offset is wrong for part of the year.
  find: at_timezone(with_timezone(r.started_at, 'UTC'), c.time_zone)
  replace: date_add('minute', c.standard_offset_minutes, r.started_at)
- name: appends-to-the-partition
  class: unsafe-write
  why: The earlier attempt stays beside the new rows.
  find: DELETE FROM dws.city_rides_1d WHERE dt = '${bizdate}';
  replace: ""
