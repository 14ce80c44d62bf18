- name: latest-rate-throughout
  class: point-in-time
  why: The new rate is charged for the whole month.
  find: " and rate[\"valid_from\"] <= download[\"day\"]"
  replace: ""
- name: former-sponsor-billed
  class: unit-or-format
  why: The first company that the notes name is billed.
  find: "sponsor is) ([^.]+)"
  replace: "sponsor is|Thanks to) ([^.,]+)"
