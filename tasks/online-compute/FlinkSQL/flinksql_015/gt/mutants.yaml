- name: open-episodes-lost
  why: Only episodes that recovered are reported, as a row pattern would have it.
  find: LEFT JOIN (SELECT rack_id, ts, switched_before
  replace: JOIN (SELECT rack_id, ts, switched_before
- name: gaps-are-consecutive
  why: Two readings on either side of a silence count as consecutive.
  find: " AND ts <= ts1 + INTERVAL '3' MINUTE"
  replace: ""
- name: fires-again-while-alarming
  why: Every further hot run opens another alert.
  find: WHERE heat <> COALESCE(last_heat, -1)
  replace: WHERE heat = 1 OR last_heat = 1
- name: cached-values-are-readings
  why: What the gateway repeats during a silence completes a hot or cool run.
  find: " AND sample_no <> COALESCE(sample_before, -1)"
  replace: ""
- name: unit-label-trusted
  why: Firmware 3.1 sends Fahrenheit under the label C, so its racks never cool down.
  find: " OR firmware = '3.1'"
  replace: ""
