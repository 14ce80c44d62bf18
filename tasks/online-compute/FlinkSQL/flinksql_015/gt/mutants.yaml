- name: open-episodes-lost
  class: dropped-rows
  why: Only episodes that recovered are reported, as a row pattern would have it.
  find: LEFT JOIN (SELECT rack_id, ts, switched_before
  replace: JOIN (SELECT rack_id, ts, switched_before
- name: gaps-are-consecutive
  class: time-boundary
  why: Two readings on either side of a silence count as consecutive.
  find: " AND ts <= ts1 + INTERVAL '3' MINUTE"
  replace: ""
- name: fires-again-while-alarming
  class: wrong-calculation
  why: Every further hot run opens another alert.
  find: WHERE heat <> COALESCE(last_heat, -1)
  replace: WHERE heat = 1 OR last_heat = 1
- name: unit-label-trusted
  class: unit-or-format
  why: Firmware 3.1 sends Fahrenheit under the label C, so its racks never cool down.
  find: " OR firmware = '3.1'"
  replace: ""
- name: sample-numbers-never-restart
  class: wrong-key
  why: After a reboot, new samples are taken for repeats of earlier ones with their numbers.
  find: PARTITION BY rack_id ORDER BY collect_time) AS sample_before
  replace: PARTITION BY rack_id, sample_no ORDER BY collect_time) AS sample_before
- name: failed-sample-returns-from-the-cache
  class: duplicate-records
  why: With failed samples removed first, the gateway's repeat of one passes for a new reading.
  find: AS sample_before FROM ods_rack_temp)
  replace: AS sample_before FROM ods_rack_temp WHERE COALESCE(self_check, '通过') = '通过')
