- name: last-scan
  class: wrong-calculation
  why: A parcel scanned again the next day is counted on that day.
  find: min(scanned_at)
  replace: max(scanned_at)
- name: voided-scans-count
  class: wrong-filter
  why: A voided scan is taken for the delivery.
  find: " AND voided_at IS NULL"
  replace: ""
- name: null-promise-is-late
  class: null-handling
  why: A comparison with a null promise is not true, so economy parcels count as late.
  find: "promised_at IS NULL OR "
  replace: ""
- name: hard-coded-date
  class: hard-coded-value
  why: The business date is written into the query.
  find: ${bizdate}
  replace: "2024-03-09"
  replay_only: true
