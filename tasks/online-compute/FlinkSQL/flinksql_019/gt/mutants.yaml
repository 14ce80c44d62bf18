- name: late-signals-kept
  class: time-boundary
  why: Nothing here is a window, so late heartbeats stay unless they are filtered out.
  find: WHERE CURRENT_WATERMARK(signal_time) IS NULL OR signal_time >= CURRENT_WATERMARK(signal_time)
  replace: ""
- name: devices-add-up
  class: join-fan-out
  why: Someone watching on two devices earns double time.
  find: COALESCE(covered_to, span_from)
  replace: span_from
- name: shared-device-id-trusted
  class: wrong-key
  why: All viewers on web-2.0 look like one device, and cut each other's intervals short.
  find: "COALESCE(JSON_VALUE(ext, '$.did'), device_id) AS device_id"
  replace: "device_id"
- name: signal-types-trusted
  class: unit-or-format
  why: The heartbeats of hd-5.3 are read as departures, and its departures as heartbeats.
  find: "player = 'hd-5.3'"
  replace: "FALSE"
- name: one-merge-followed
  class: chain-cut-short
  why: An account that was merged into one that was merged again counts as another person.
  find: COALESCE(c.merged_into, b.merged_into, a.merged_into)
  replace: a.merged_into
- name: every-device-has-a-did
  class: null-handling
  why: A device with no id in ext never meets its own next signal, and stays online after it has left.
  find: COALESCE(JSON_VALUE(ext, '$.did'), device_id)
  replace: JSON_VALUE(ext, '$.did')
