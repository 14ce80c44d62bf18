- name: fahrenheit-firmware
  class: unit-or-format
  why: One firmware's readings are taken for Celsius.
  find: if(fahrenheit,
  replace: if(false,
- name: loose-probe-reads-zero
  class: wrong-filter
  why: Only the implausible error code is dropped; the other passes for a frost.
  find: WHERE bath_celsius IS NULL
  replace: WHERE bath_celsius IS NULL AND reading <> 0
- name: every-zero-is-an-error
  class: wrong-key
  why: One model's error code hides a real frost on the other.
  find: USING (model, reading)
  replace: USING (reading)
- name: stints-added-up
  class: wrong-calculation
  why: Time in transit is the sum of the stints, though they overlap and leave gaps.
  find: date_diff('minute', min(attached_at), max(detached_at))
  replace: sum(date_diff('minute', attached_at, detached_at))
- name: latest-reading-wins
  class: wrong-calculation
  why: Of two loggers, the one that read last is believed.
  find: arg_max(celsius, attached_at)
  replace: arg_max(celsius, (read_at, attached_at))
- name: blind-shipment-lost
  class: dropped-rows
  why: A shipment with no real reading has no row.
  find: journey LEFT JOIN cargo
  replace: journey JOIN cargo
