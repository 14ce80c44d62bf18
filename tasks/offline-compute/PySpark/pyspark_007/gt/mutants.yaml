- name: window-per-hour
  class: time-boundary
  why: The window restarts every hour, which loses the pair that crosses into it.
  find: partitionBy("host", "device")
  replace: partitionBy("host", "device", "hour_start")
- name: reset-clamped-to-zero
  class: wrong-calculation
  why: The traffic since a restart is thrown away.
  find: IF(delta < 0, value, delta)
  replace: greatest(delta, 0)
- name: nan-is-not-null
  class: null-handling
  why: A null test lets staleness markers through, and the pairs around them are lost.
  find: NOT isnan(value)
  replace: value IS NOT NULL
