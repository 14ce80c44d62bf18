- name: late-signals-kept
  why: Nothing here is a window, so late heartbeats stay unless they are filtered out.
  find: WHERE CURRENT_WATERMARK(signal_time) IS NULL OR signal_time >= CURRENT_WATERMARK(signal_time)
  replace: ""
- name: switching-class-leaves-a-ghost
  why: A device that moves to another class stays in the first one until it times out.
  find: ON b.device_id = a.device_id AND
  replace: ON b.device_id = a.device_id AND b.class_id = a.class_id AND
- name: devices-add-up
  why: Someone watching on two devices earns double time.
  find: COALESCE(covered_to, span_from)
  replace: span_from
- name: shared-device-id-trusted
  why: All viewers on web-2.0 look like one device, and cut each other's intervals short.
  find: "JSON_VALUE(ext, '$.did') AS device_id"
  replace: "device_id"
- name: signal-types-trusted
  why: The heartbeats of hd-5.3 are read as departures, and its departures as heartbeats.
  find: "player = 'hd-5.3'"
  replace: "FALSE"
