- name: always-one-day-on
  class: time-boundary
  why: After missed days the bitmap must move by the whole gap.
  find: least(datediff('${bizdate}', s.dt), 30)
  replace: "1"
- name: old-bits-kept
  class: time-boundary
  why: Days that have left the window stay in the high bits.
  find: " & (shiftleft(1L, 30) - 1)"
  replace: ""
- name: threshold-per-visit
  class: wrong-calculation
  why: The ten seconds are a daily total.
  find: sum(v.stay_ms)
  replace: max(v.stay_ms)
