- name: heartbeat-starts-a-session
  class: wrong-filter
  why: A heartbeat after a break opens a session of its own.
  find: if breaks and event.event_name == "heartbeat"
  replace: if first is None and event.event_name == "heartbeat"
- name: user-survives-logout
  class: point-in-time
  why: The last user is carried into sessions after a logout.
  find: IF(before.event_name = 'logout', NULL, before.user_id)
  replace: before.user_id
- name: retries-by-event-id
  class: duplicate-records
  why: A retry that was given a new event id counts again.
  find: F.col("properties")["seq"]
  replace: '"event_id"'
- name: link-not-decoded
  class: unit-or-format
  why: A campaign with a space in its name becomes another campaign when it comes in a link.
  find: url_decode(
  replace: (
- name: seq-taken-as-unique
  class: wrong-key
  why: The events after a reinstall are taken for retries of those before it.
  find: ', "clock.device_time")'
  replace: )
- name: device-ids-followed-one-step
  class: chain-cut-short
  why: A device that changed its id twice becomes two devices.
  find: while device in previous
  replace: if device in previous
