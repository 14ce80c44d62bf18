- name: fahrenheit-firmware
  why: One firmware's readings are taken for Celsius.
  find: if(fahrenheit,
  replace: if(false,
- name: loose-probe-reads-zero
  why: Only the implausible error code is dropped; the other passes for a frost.
  find: WHERE bath_celsius IS NULL
  replace: WHERE bath_celsius IS NULL AND reading <> 0
- name: unweighted-readings
  why: Every reading weighs the same, however long it lasted.
  find: weighted_avg(exp(-10000 / (celsius + 273.15)), minutes)
  replace: avg(exp(-10000 / (celsius + 273.15)))
- name: readings-before-loading
  why: The warm minutes before the logger was packed count.
  find: read_at >= attached_at AND
  replace: read_at >= attached_at - INTERVAL 30 MINUTE AND
