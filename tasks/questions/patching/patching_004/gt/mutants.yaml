- name: withdrawn-counted
  class: wrong-filter
  why: A withdrawn advisory is counted.
  find: "{\"withdrawn\": {\"$exists\": False}}"
  replace: "{}"
- name: from-last-sighting
  class: wrong-calculation
  why: The clock starts at the last scan that showed the exposure.
  find: "min(exposed[host])"
  replace: "max(exposed[host])"
