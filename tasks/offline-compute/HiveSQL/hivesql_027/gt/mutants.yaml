- name: device-and-person-ids-collide
  class: wrong-key
  why: An unlinked device is merged with the person who has the same number.
  find: nvl(concat('p', l.person_id), concat('d', i.device_id))
  replace: nvl(l.person_id, i.device_id)
- name: undetected-device-joins-the-subtotal
  class: null-handling
  why: A null device type cannot be told from the cube's own null.
  find: nvl(i.device_type, 'unknown') AS device_type
  replace: i.device_type
- name: flight-in-utc
  class: time-boundary
  why: The flight's days are the brand's own.
  find: " + b.utc_offset_minutes * 60"
  replace: ""
