- name: over-window-decides-lateness
  class: time-boundary
  why: The OVER window accepts a late row if it is the newest of its card.
  find: AND (CURRENT_WATERMARK(txn_time) IS NULL OR txn_time > CURRENT_WATERMARK(txn_time))
  replace: ""
- name: online-is-a-city
  class: null-handling
  why: The empty city of an online payment is counted as a place.
  find: NULLIF(city, '')
  replace: city
- name: any-exemption-covers-amount
  class: wrong-filter
  why: A card that is exempt from another rule escapes the amount rule too.
  find: e.large_ok IS NOT TRUE
  replace: e.card_no IS NULL
- name: hard-coded-limit
  class: hard-coded-value
  why: Today's limit is written into the job.
  find: ${amount_limit}
  replace: "5000"
  replay_only: true
