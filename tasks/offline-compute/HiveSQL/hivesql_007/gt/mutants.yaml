- name: later-days-left-stale
  class: time-boundary
  why: The two days after the range also contain corrected hours.
  find: datediff(r.dt, '${end_date}') <= 2
  replace: r.dt <= '${end_date}'
- name: look-back-days-overwritten
  class: unsafe-write
  why: The days before the range are read, and must not be written.
  find: r.dt >= '${start_date}'
  replace: datediff('${start_date}', r.dt) <= 2
- name: maintenance-end-included
  class: time-boundary
  why: The hour that begins as a window ends is outside it.
  find: h.hour_start < m.ends_at
  replace: h.hour_start <= m.ends_at
